setting(0).
