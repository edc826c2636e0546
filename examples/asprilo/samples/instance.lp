% A grid of 4 x 3 cells, with the picking station in the top left corner.
%
%   P . . .
%   . 1 2 .     1 and 2 are shelves
%   a . . b     a and b are the robots 1 and 2

init(object(grid,1),value(xsize,4)).
init(object(grid,1),value(ysize,3)).
init(object(highway,1),value(at,(2,1))).
init(object(pickingStation,1),value(at,(1,1))).

init(object(robot,1),value(at,(1,3))).
init(object(robot,2),value(at,(4,3))).
init(object(shelf,1),value(at,(2,2))).
init(object(shelf,2),value(at,(3,2))).

init(object(product,1),value(on,(1,3))).
init(object(order,1),value(line,(1,2))).
init(object(order,1),value(pickingStation,1)).
