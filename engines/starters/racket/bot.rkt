#lang racket/base
;; An engine for Arbiter that plays every game. Write yours in choose-move.
;; stdout is for the protocol, so debug with eprintf.

(require json "position.rkt")

;; choose-move : jsexpr jsexpr -> string
;; Returns the move to play.
;;   (hash-ref start 'you)          your seat; 'game and 'options say what is played
;;   (hash-ref turn 'state)         the position; `arbiter games GAME` explains it
;;   (hash-ref turn 'legal)         the legal moves, as a list of strings
;;   (hash-ref turn 'budget_ms #f)  the time that is safe to spend, or #f if there is no limit
;;   (turn->position start turn)    where to begin looking ahead; see position.rkt
(define (choose-move start turn)
  (define legal (hash-ref turn 'legal))
  (list-ref legal (random (length legal))))

;; set-up! : jsexpr -> void
;; Prepares for a game, off the clock. One process may play many: reset your state here.
(define (set-up! start)
  (random-seed (modulo (hash-ref start 'seed) (expt 2 31))))

;; answer-start : jsexpr -> jsexpr
(define (answer-start start)
  (cond
    ;; Delete this clause once you generate moves from the state yourself.
    [(member "legal" (hash-ref start 'withheld '()))
     (hasheq 'type "error" 'text "I need the legal moves, and they are withheld")]
    [else
     (set-up! start)
     (hasheq 'type "ready" 'name "racket-starter")]))

;; answer-turn : jsexpr jsexpr -> jsexpr
(define (answer-turn start turn)
  (hasheq 'type "move" 'id (hash-ref turn 'id) 'move (choose-move start turn)))

;; send-reply : jsexpr -> void
;; Writes one line to the arbiter, at once.
(define (send-reply reply)
  (write-json reply)
  (newline)
  (flush-output))

;; Answers `start` and `turn` until the input ends, and ignores every other message.
(module+ main
  (define start #f)
  (for ([line (in-lines)])
    (define message (string->jsexpr line))
    (case (hash-ref message 'type)
      [("start")
       (set! start message)
       (send-reply (answer-start start))]
      [("turn") (send-reply (answer-turn start message))])))
