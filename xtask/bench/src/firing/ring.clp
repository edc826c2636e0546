(deftemplate link (slot from) (slot to))
(deftemplate token (slot node))

(defrule pass
  (link (from ?from) (to ?to))
  ?token <- (token (node ?from))
  =>
  (modify ?token (node ?to)))
