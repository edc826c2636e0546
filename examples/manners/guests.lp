% guest(Name, Sex, Hobby). Only one order and its reverse are valid, so the run must backtrack.
guest(1, m, (chess; sailing)).
guest(2, f, (chess; opera)).
guest(3, m, opera).
guest(4, f, (sailing; golf)).
guest(5, m, (golf; tennis)).
guest(6, f, tennis).
