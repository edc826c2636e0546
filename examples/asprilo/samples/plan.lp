% Robot 1 fetches shelf 1. It collides with robot 2, and delivers more units than were ordered.

occurs(object(robot,1),action(move,(1,0)),1).
occurs(object(robot,2),action(move,(-1,0)),1).
occurs(object(robot,2),action(move,(-1,0)),2).
occurs(object(robot,1),action(move,(0,-1)),3).
occurs(object(robot,1),action(pickup,()),4).
occurs(object(robot,1),action(move,(-1,0)),5).
occurs(object(robot,1),action(move,(0,-1)),6).
occurs(object(robot,1),action(deliver,(1,1,3)),7).
