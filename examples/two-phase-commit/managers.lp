manager(1..3).
phase(1..3, working).
coordinator(undecided).
