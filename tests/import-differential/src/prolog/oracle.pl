% Prints one line per operator file: the facts that it adds, `error` if its tests raise an
% exception for some match of `if`, and `overflow` if a fact does not fit its columns.

:- initialization(main, main).
:- style_check(-discontiguous).

main([FactFile|OperatorFiles]) :-
    consult(FactFile),
    forall(member(File, OperatorFiles), print_outcome(File)).

print_outcome(File) :-
    catch(read_file_to_terms(File, [Operator], [encoding(utf8), syntax_errors(error)]), _, fail),
    !,
    findall(Text, (solve(Operator, Result), format(atom(Text), '~w', [Result])), Texts),
    atomic_list_concat(Texts, ' ', Line),
    writeln(Line).
print_outcome(_) :-
    writeln(syntax_error).

solve(op(if([_|Patterns]), not(Negations), test(Tests), effects([add(Fact)])), Result) :-
    maplist(call, Patterns),
    catch((maplist(call, Tests), maplist(not, Negations), check_range(Fact, Result)), _, Result = error).

check_range(Fact, Result) :-
    (   sub_term(Value, Fact), integer(Value), \+ between(-2147483648, 2147483647, Value)
    ->  Result = overflow
    ;   Result = Fact
    ).

halve(Value, Half) :-
    Value mod 2 =:= 0,
    Half is Value // 2.
