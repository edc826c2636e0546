(deftemplate counter (slot value))

(defrule tick
  ?counter <- (counter (value ?value))
  =>
  (modify ?counter (value (+ ?value 1))))
