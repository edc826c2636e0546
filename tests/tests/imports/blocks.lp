% Blocks on numbered tables and on each other. Each fluent has its own frame rule, or none.
#program base.
horizon(H) :- H = #max{ T : occurs(_, T); 0 }.
time(1..H) :- horizon(H).
holds(F, 0) :- init(F).

moved(B, T) :- occurs(put(B, _), T).
holds(on(B, P), T) :- occurs(put(B, P), T).
holds(on(B, P), T+1) :- holds(on(B, P), T), not moved(B, T+1), time(T+1).

% Paint dries when a block is moved, and runs down to the block below.
holds(wet(B), T) :- occurs(paint(B), T).
holds(wet(B), T) :- holds(wet(B), T-1), not moved(B, T), time(T).
holds(wet(C), T) :- holds(wet(B), T), holds(on(B, C), T), block(C).

% With no frame rule, this lasts for one step.
holds(ringing, T) :- occurs(put(_, 1), T).

above(B, P, T) :- holds(on(B, P), T).
above(B, Q, T) :- above(B, P, T), holds(on(P, Q), T).

touches(B, 0, 0) :- block(B).
touches(B, N+1, T) :- touches(B, N, T-1), moved(B, T), time(T).
touches(B, N, T) :- touches(B, N, T-1), not moved(B, T), time(T).

err(put, covered, (B, T)) :- moved(B, T), holds(on(_, B), T-1).
err(put, smeared, (B, T)) :- moved(B, T), holds(wet(B), T-1).
err(put, table, (B, P+1, T)) :- occurs(put(B, P), T), P * P > 4.
err(put, worn, (B, T)) :- touches(B, 3, T), not touches(B, 3, T-1).
err(static, cycle, (B, T)) :- above(B, B, T).
err(static, shared, (P, (B, C), T)) :- holds(on(B, P), T), holds(on(C, P), T), B < C.
err(static, tall, (B, T)) :- block(B), time(T), not 0 <= #count{ P : above(B, P, T) } <= 2.
err(static, noise, T) :- holds(ringing, T), holds(ringing, T-1).
err(goal, wet, (B, H)) :- holds(wet(B), H), horizon(H), B = (a; b).

:- occurs(paint(B), T), occurs(put(B, 2), T).
