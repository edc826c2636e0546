% A name begins with the result of SWI-Prolog on the facts of prolog_semantics.rs.

op(if([n(X)]), test([\+ n(Y), Y = 3, X > 0]), atts([name(fails_negation_before_binding)])).
op(if([names([_first|_])]), test([1 < 2]), atts([name(succeeds_underscore_name)])).
op(if([names([_1|_])]), test([1 < 2]), atts([name(succeeds_underscore_digit)])).
op(if([s(X)]), test([X \= 'it''s']), atts([name(succeeds_doubled_quote)])).
op(if([s(X)]), test([X = '\x61\']), atts([name(succeeds_hexadecimal_escape)])).
op(if([n(X)]), test([X < 0'a]), atts([name(succeeds_character_code)])).
op(if([n(X)]), test([X mod 2 =:= 1]), atts([name(succeeds_mod)])).
op(if([n(X)]), test([Y is max(X,3), Y > 0]), atts([name(succeeds_max)])).
op(if([n(X)]), test([\+ (X = 1 ; X = 2)]), atts([name(succeeds_negated_disjunction)])).

op(if([n(X)]), test([X =:= 0b111, 16'ff =:= 2_5 5 /* a /* b */ c */]), atts([name(succeeds_radix)])).
op(if([names([_a, _A])]), test([_a \== _A]), atts([name(succeeds_similar_variables)])).
op(if([n(X)]), test([-X mod 2 =:= 1, -X rem 2 =:= -1, -X // 2 =:= -3, -X div 2 =:= -4]),
   atts([name(succeeds_rounding)])).
op(if([n(X)]), test([-2 ^ 2 =:= 4, - 2 ^ 2 =:= -4, X - 3 - 2 =:= 2]), atts([name(succeeds_precedence)])).
op(if([n(X)]), test([X * 2147483647 * 2147483647 > 0]), atts([name(succeeds_wide_product)])).
op(if([unsigned(X)]), test([Y is X - 1, Y < 0, \+ n(Y)]), atts([name(succeeds_below_unsigned)])).
op(if([unsigned(X)]), test([Y is X - 1, Y >= 0]), effects([add(fired_once(Y))]),
   atts([name(fails_guarded_overflow)])).
op(if([unsigned(X)]), test([(X =:= 0 -> true ; 1 // X > 0)]), atts([name(succeeds_guarded_division)])).
op(if([n(X)]), test([Y \= X, Y = 3]), atts([name(fails_unbound_disequality)])).
op(if([n(X)]), test([(X > 3 -> Y = 1 ; Y = 2), Y > 1]), atts([name(fails_if_then_else)])).
op(if([l(L)]), test([forall(member(X, L), X < 3), nth0(1, L, 2), L @< [1, 3]]), atts([name(succeeds_lists)])).
op(not([n(Y)]), test([Y = 3]), atts([name(succeeds_not_after_test)])).

% These two have no match on those facts.
op(if([divisor(X)]), test([\+ 14 // X =:= 3]), effects([add(fired_once(X))]), atts([name(divide)])).
op(test([Y is 2 * X + 1]), if([counter(X)]), effects([add(fired_once(Y))]), atts([name(scale)])).
