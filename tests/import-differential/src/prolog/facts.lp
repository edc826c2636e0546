n(7). n(0). n(-7). n(2). n(97). n(2147483647). n(-2147483648).
small(-3). small(0). small(2). byte(0). byte(3). byte(255).
wide(-1). wide(4294967296). wide(9223372036854775807). unsigned(0). unsigned(2). unsigned(18446744073709551615).
edge(7,3). edge(2,2). edge(2,0). s(a). s(b). s(aB). id(2). id(-7). id(a).
l([]). l([1,2]). l([2,0,2,7]). names([]). names([a,b]). names([b,a,b]).
card(joker). card(face_down). card(pip(2)). card(pip(-7)). pair((2,a)). pair((7,b)).
