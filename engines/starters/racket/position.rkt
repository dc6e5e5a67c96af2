#lang racket/base
;; Positions to search, in any game: the arbiter works out each move. You need not change this.
;;   (for ([child (position-children (turn->position start turn))])
;;     (eprintf "~a ~a\n" (position-move child) (position-winner child)))

(require json racket/list)

(provide turn->position position? position-moves position-move position-to-move position-legal
         position-state position-over? position-winner position-after position-children
         exn:fail:refused?)

;; The position of this turn, or one that could follow it. It is good for this turn only.
(struct position
  (question ; what every question begins with, or #f if asking is withheld
   moves    ; those that lead here from the turn's position
   to-move  ; a seat, or #f if the game is over
   legal
   state
   winner)) ; a seat; #f in a draw, or until the end

;; The arbiter gives no answer: a move is illegal, say, or asking is withheld.
(struct exn:fail:refused exn:fail ())

;; turn->position : jsexpr jsexpr -> position
;; The position in which you are to move.
(define (turn->position start turn)
  (define question (and (hash-ref start 'ask #f) (hasheq 'type "ask" 'id (hash-ref turn 'id))))
  (fields->position question '() (hash-set turn 'to_move (hash-ref start 'you))))

;; position-move : position -> string
;; The last of the moves that lead here.
(define (position-move here)
  (last (position-moves here)))

;; position-over? : position -> boolean
(define (position-over? here)
  (not (position-to-move here)))

;; position-after : position string -> position
;; The position after one move.
(define (position-after here move)
  (define moves (append (position-moves here) (list move)))
  (fields->position (position-question here) moves (ask here moves #f)))

;; position-children : position -> (listof position)
;; The position after each legal move. It is one question, so far quicker than position-after.
(define (position-children here)
  (for/list ([child (hash-ref (ask here (position-moves here) #t) 'children)])
    (define moves (append (position-moves here) (list (hash-ref child 'move))))
    (fields->position (position-question here) moves child)))

(define (fields->position question moves fields)
  (define (seat key)
    (define value (hash-ref fields key #f))
    (and (string? value) value))
  (position question moves (seat 'to_move) (hash-ref fields 'legal) (hash-ref fields 'state)
            (seat 'winner)))

(define (ask here moves children?)
  (unless (position-question here)
    (refuse "asking is withheld in this game, so work out the moves yourself"))
  (write-json (hash-set* (position-question here) 'moves moves 'children children?))
  (newline)
  (flush-output)
  (define answer
    (for*/first ([line (in-lines)]
                 [message (in-value (string->jsexpr line))]
                 #:when (equal? (hash-ref message 'type) "answer"))
      message))
  (cond
    [(not answer) (error "the input ended before the answer")]
    [(hash-ref answer 'refused #f)
     => (lambda (why) (refuse (string-append "the question was refused: " why)))]
    [else answer]))

(define (refuse why)
  (raise (exn:fail:refused why (current-continuation-marks))))
