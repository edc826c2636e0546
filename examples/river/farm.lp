% A farmer must bring a wolf, a goat and a cabbage across. The boat takes one of them at a time.
boat(near).
on((wolf; goat; cabbage), near).
eats(wolf, goat).
eats(goat, cabbage).
