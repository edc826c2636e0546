; Miss Manners, with the same rules as manners.rules. The default strategy extends the newest seating.

(deftemplate guest (slot name) (slot sex) (slot hobby))
(deftemplate last_seat (slot seat))
(deftemplate context (slot phase))
(deftemplate count (slot next))
(deftemplate seating (slot id) (slot parent) (slot seat) (slot name) (slot has_path))
(deftemplate path (slot id) (slot name) (slot seat))
(deftemplate chosen (slot id) (slot name) (slot hobby))
(deftemplate printed (slot seat) (slot name))

(defrule assign_first_seat
  ?context <- (context (phase start))
  (guest (name ?name))
  ?count <- (count (next ?id))
  =>
  (assert (seating (id ?id) (parent 0) (seat 1) (name ?name) (has_path yes)))
  (assert (path (id ?id) (name ?name) (seat 1)))
  (modify ?count (next (+ ?id 1)))
  (modify ?context (phase assign)))

(defrule find_seating
  ?context <- (context (phase assign))
  (seating (id ?id) (seat ?seat) (name ?left) (has_path yes))
  (guest (name ?left) (sex ?sex) (hobby ?hobby))
  (guest (name ?right) (sex ~?sex) (hobby ?hobby))
  ?count <- (count (next ?new))
  (not (path (id ?id) (name ?right)))
  (not (chosen (id ?id) (name ?right) (hobby ?hobby)))
  =>
  (assert (seating (id ?new) (parent ?id) (seat (+ ?seat 1)) (name ?right) (has_path no)))
  (assert (path (id ?new) (name ?right) (seat (+ ?seat 1))))
  (assert (chosen (id ?id) (name ?right) (hobby ?hobby)))
  (modify ?count (next (+ ?new 1)))
  (modify ?context (phase copy)))

(defrule make_path
  (declare (salience 1))
  (context (phase copy))
  (seating (id ?id) (parent ?parent) (has_path no))
  (path (id ?parent) (name ?name) (seat ?seat))
  (not (path (id ?id) (name ?name)))
  =>
  (assert (path (id ?id) (name ?name) (seat ?seat))))

(defrule path_done
  ?context <- (context (phase copy))
  ?seating <- (seating (has_path no))
  =>
  (modify ?context (phase check))
  (modify ?seating (has_path yes)))

(defrule are_we_done
  (declare (salience 1))
  ?context <- (context (phase check))
  (last_seat (seat ?last))
  (seating (seat ?last))
  =>
  (modify ?context (phase print)))

(defrule continue
  ?context <- (context (phase check))
  =>
  (modify ?context (phase assign)))

(defrule print_results
  (context (phase print))
  (last_seat (seat ?last))
  (seating (id ?id) (seat ?last))
  ?path <- (path (id ?id) (name ?name) (seat ?seat))
  =>
  (retract ?path)
  (assert (printed (seat ?seat) (name ?name))))
