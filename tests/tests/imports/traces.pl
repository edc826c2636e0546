op(if([wide(X)]), test([Y is X * X, Y > 0]), effects([add(done(1))]), atts([name(square)])).
op(if([unsigned(X)]), test([Y is X + 1, Y > 0]), effects([add(done(2))]), atts([name(increment)])).
op(if([pair(A, B)]), test([C is A + B, D = C, D > 0]), effects([add(done(3))]), atts([name(total)])).

% The order of the sections determines the order of the fields.
op(test([B \= A]), if([pair(A, B)]), effects([add(done(4))]), atts([name(differ)])).
op(test([A = C]), if([pair(A, B)]), effects([add(done(C)), add(done(B))]), atts([name(alias)])).
op(test([nth1(A, L, X)]), if([items(L), pair(A, _)]), effects([add(done(X))]), atts([name(select)])).
op(test([length(L, N)]), if([items(L)]), effects([add(done(N))]), atts([name(measure)])).
op(test([double(A, C)]), if([pair(A, _)]), effects([add(done(C))]), atts([name(call)])).
