% Lifts that carry people. It has one frame rule for all fluents.
#include "lifts_time.lp".
#const top = 3.
#const capacity = 50 * top.
#show err/3.

storey(0..top).
service(1;3).

holds(lift(L), floor(F+D), T) :- occurs(lift(L), go(D), T); holds(lift(L), floor(F), T-1).
ab(lift(L), V, T) :- occurs(lift(L), go(_), T), holds(lift(L), V, T-1).

holds(person(P), rides(L), T) :- occurs(person(P), board(L), T).
ab(person(P), waits(F), T) :- occurs(person(P), board(_), T), holds(person(P), waits(F), T-1).

holds(person(P), waits(F), T) :-
    occurs(person(P), leave, T), holds(person(P), rides(L), T-1), holds(lift(L), floor(F), T).
ab(person(P), rides(L), T) :- occurs(person(P), leave, T), holds(person(P), rides(L), T-1).

err(go, shaft, (L, F, T)) :- holds(lift(L), floor(F), T), not storey(F).
err(go, fast, (T, L)) :- occurs(lift(L), go(D), T), |D| > 1.
err(go, jolt, (L, T)) :- occurs(lift(L), go(D), T), occurs(lift(L), go(-D), T-1), D != 0.
err(go, late, (L, T \ 2, T)) :- occurs(lift(L), go(_), T), T > 2 * top.
err(leave, outside, (P, T)) :- occurs(person(P), leave, T), not holds(person(P), rides(_), T-1).
err(board, absent, at(P, T)) :-
    occurs(person(P), board(L), T),
    { holds(person(P), waits(F), T-1) : holds(lift(L), floor(F), T-1) } < 1.
err(static, busy, (Who, T)) :- 2 { occurs(Who, _, T) }, init(Who, _), time(T).

load(L, Kilos, T) :-
    holds(lift(L), _, T), Kilos = #sum{ W, P : holds(person(P), rides(L), T), init(person(P), weight(W)) }.
err(static, heavy, (L, Kilos - capacity, T)) :- load(L, Kilos, T), Kilos > capacity.
err(static, rush, (L, T)) :- load(L, Now, T), load(L, Before, T-1), Now - Before >= 120.
err(static, spread, (High - Low, T)) :-
    time(T), Low = #min{ F : holds(lift(_), floor(F), T); top },
    High = #max{ F : holds(lift(_), floor(F), T); F : holds(person(_), waits(F), T); 0 }, High - Low > top.
err(static, scattered, T) :-
    time(T), #count{ F : holds(person(_), waits(F), T); F : holds(lift(_), floor(F), T) } > 3.
err(static, abandoned, T) :- time(T), #min{ F : holds(person(_), waits(F), T) } >= 2.
err(static, idle, L) :- time(T), holds(lift(L), floor(F), T), service(F), not occurs(lift(L), _, T).
err(static, fetched, (P, T)) :- holds(person(P), rides(_), T), not holds(person(P), waits(_), T-1), not init(person(P), waits(_)).

rode(P) :- holds(person(P), rides(_), _).
err(goal, never_rode, P) :- init(person(P), wants(_)), not rode(P).
err(goal, elsewhere, (P, H)) :- init(person(P), wants(F)), not holds(person(P), waits(F), H), horizon(H).
err(goal, all_home, H) :- horizon(H), holds(lift(L), floor(F), H) : holds(lift(L), floor(F), 0).
err(start, weightless, P) :- init(person(P), waits(_)), not init(person(P), weight(_)).
