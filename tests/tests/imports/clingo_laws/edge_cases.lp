#const limit = 2.
horizon(H) :- H = #max{ 0; T : occurs(_,T) }.
time(1..H) :- horizon(H).
holds(F,0) :- init(F).
holds(F,T) :- holds(F,T-1), time(T).
holds(f(7),0).

err(division,defined,X) :- n(X), not n(10 / X).
err(empty,minimum,M) :- M = #min{ X : e(X,_) }.
err(initial,added,X) :- holds(f(X),0), time(T).
err(initial,given,F) :- init(F).
err(repeated,once,X) :- n(X).
err(repeated,once,X) :- p(X), X != zed.
