/* A card dealer. Its operators use each kind of test. */
op(if([ deck([Top|Rest]), dealer(Name) ]),
   not([ hand(Name, _), note(closed) ]),
   test([ length(Rest, Left), Left >= 2, not(Top = joker), nth1(2, Rest, Second), Second \= Top ]),
   action([ note(dealt) ]),
   effects([ del(deck(_)), add(deck(Rest)), add(hand(Name, [Top, Second])) ]),
   atts([ name(deal), level(table) ])).

%* This is a line comment in Prolog.
op(if([ deck(Cards) ]),
   test([ append(Front, [joker|Back], Cards), append(Back, Front, Cut) ]),
   effects([ del(deck(Cards)), add(deck(Cut)) ]),
   atts([ name(cut), priority(1) ])).

op(if([ hand(_, Cards) ]),
   test([ member(pip(Spots), Cards), nth1(Place, Cards, pip(Spots)), worth(Spots, Worth),
          Points is abs(Worth - 20) * Place, \+ is_unlucky(Points) ]),
   effects([ add(score(Points)) ]),
   atts([ name(count) ])).
