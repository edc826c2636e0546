horizon(Last) :- Last = #max{ 0; Step : occurs(_, _, Step) }.
time(1..Last) :- horizon(Last).

holds(Thing, Value, 0) :- init(Thing, Value).
holds(Thing, Value, T) :- time(T), holds(Thing, Value, T-1), not ab(Thing, Value, T).
