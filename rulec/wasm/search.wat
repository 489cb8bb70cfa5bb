;; Monte Carlo tree search by UCB1, with a tree for each side and proofs where nothing is hidden.
;; A name in braces is an address or a constant of searching.py.
;;
;; The tree is a hash table of edges, whose keys digest all that the side has seen and chosen.
;; An edge is its key, its total payoff, its visits and how often it was on offer. Once its payoff is
;; proved, that stands in place of the total, and it was on offer -1 times.

(global $in_tree (mut i32) (i32.const 0))
(global $is_final (mut i32) (i32.const 0))
(global $mask (mut i32) (i32.const 0))
(global $node (mut i64) (i64.const 0))
(global $side (mut i32) (i32.const 0))
;; What has been chosen in secret, and is not yet turned up.
(global $face_down (mut i64) (i64.const 0))
;; The path has an edge, its side, and the payoff that would show it to be the best of its node.
(global $path (mut i32) (i32.const 0))
(global $path_before_entry (mut i32) (i32.const 0))
;; No luck has had a part in this playout since the path ended here.
(global $exact_from (mut i32) (i32.const 0))
(global $low (mut f64) (f64.const 0))
(global $high (mut f64) (f64.const 0))
(global $scale (mut f64) (f64.const 0))
(global $state (mut i64) (i64.const 0))
(global $playouts (export "playouts") (mut i32) (i32.const 0))
(global $picks (export "picks") (mut i32) (i32.const 0))

;; SplitMix64.
(func $random (result i64) (local $z i64)
  (global.set $state (local.tee $z (i64.add (global.get $state) (i64.const {MIXER}))))
  (local.set $z (i64.mul (i64.xor (local.get $z) (i64.shr_u (local.get $z) (i64.const 30))) (i64.const 0xBF58476D1CE4E5B9)))
  (local.set $z (i64.mul (i64.xor (local.get $z) (i64.shr_u (local.get $z) (i64.const 27))) (i64.const 0x94D049BB133111EB)))
  (i64.xor (local.get $z) (i64.shr_u (local.get $z) (i64.const 31))))

;; Takes the place of the Mersenne Twister, which is too slow to seed. Each word gives two draws.
(func $refill (param $stream i32) (result i32) (local $at i32) (local $word i64)
  (local.set $at (i32.add (local.get $stream) (i32.const {DRAWS})))
  (loop $next
    (f64.store (local.get $at) (f64.mul (f64.const 0x1p-32)
      (f64.convert_i64_s (i64.shr_u (local.tee $word (call $random)) (i64.const 32)))))
    (f64.store offset=8 (local.get $at) (f64.mul (f64.const 0x1p-32)
      (f64.convert_i64_s (i64.and (local.get $word) (i64.const 0xFFFFFFFF)))))
    (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16)))
                           (i32.add (local.get $stream) (i32.const {DRAWS_END})))))
  (i32.add (local.get $stream) (i32.const {DRAWS})))

(func $mix (param $key i64) (param $word i64) (result i64)
  (local.set $key (i64.mul (i64.add (i64.rotl (local.get $key) (i64.const 29)) (local.get $word)) (i64.const {MIXER})))
  (i64.or (i64.xor (local.get $key) (i64.shr_u (local.get $key) (i64.const 32))) (i64.const 0x100000000)))

;; Its key is 0 if it is new.
(func $edge (param $key i64) (result i32) (local $at i32) (local $found i64)
  (local.set $at (i32.wrap_i64 (local.get $key)))
  (loop $next
    (local.set $at (i32.and (i32.add (local.get $at) (i32.const 32)) (global.get $mask)))
    (local.set $found (i64.load offset={EDGES} (local.get $at)))
    (br_if $next (i32.and (i64.ne (local.get $found) (local.get $key)) (i64.ne (local.get $found) (i64.const 0)))))
  (i32.add (local.get $at) (i32.const {EDGES})))

;; A float's bits are close to its logarithm, and the same on every machine.
(func $logarithm (param $count i32) (result f64)
  (f64.mul (f64.const 0x1.62e42fefa39efp-53) (f64.convert_i64_s
    (i64.sub (i64.reinterpret_f64 (f64.convert_i32_s (local.get $count))) (i64.const 0x3FF0000000000000)))))

;; Gives the place of the option to take, from 0. `options` has a digest of each.
(func $decide (param $options i64) (result i64)
  (local $count i32) (local $left i32) (local $place i32) (local $edge i32) (local $visits f64)
  (local $score f64) (local $opens i32) (local $open i32) (local $open_score f64) (local $open_mean f64)
  (local $proved i32) (local $proved_payoff f64) (local $proved_visits f64) (local $mean f64)
  (if (i32.eqz (local.tee $count (i32.wrap_i64 (i64.shr_u (local.get $options) (i64.const 32))))) (then unreachable))
  (if (i32.eq (local.get $count) (i32.const 1)) (then (return (call $picked (i32.const 0)))))
  (local.set $place (i32.wrap_i64 (i64.shr_u
    (i64.mul (i64.shr_u (call $random) (i64.const 32)) (i64.extend_i32_u (local.tee $left (local.get $count))))
    (i64.const 32))))
  (local.set $place (call $reply (local.get $options) (local.get $place)))
  (local.set $open_mean (local.tee $open_score (local.tee $proved_payoff (f64.const -inf))))
  (loop $next
    (local.set $edge (call $edge (call $mix (global.get $node)
      (i64.load (i32.add (i32.wrap_i64 (local.get $options)) (i32.shl (local.get $place) (i32.const 3)))))))
    (local.set $visits (f64.convert_i32_s (i32.load offset=16 (local.get $edge))))
    (local.set $mean (f64.load offset=8 (local.get $edge)))
    (if (i32.lt_s (i32.load offset=20 (local.get $edge)) (i32.const 0))
      (then
        ;; Of two losses, the one that took longer to find is the harder to play against.
        (if (i32.or (f64.gt (local.get $mean) (local.get $proved_payoff))
                    (i32.and (f64.eq (local.get $mean) (local.get $proved_payoff))
                             (f64.gt (local.get $visits) (local.get $proved_visits))))
          (then (local.set $proved (local.get $place))
                (local.set $proved_payoff (local.get $mean))
                (local.set $proved_visits (local.get $visits)))))
      (else
        (local.set $opens (i32.add (local.get $opens) (i32.const 1)))
        (if (f64.eq (local.get $visits) (f64.const 0))
          (then (local.set $mean (f64.const -inf))
                (local.set $score (select (f64.const 0) (f64.const inf) (global.get $is_final))))
          (else
            (i32.store offset=20 (local.get $edge) (i32.add (i32.load offset=20 (local.get $edge)) (i32.const 1)))
            (local.set $score (f64.add (local.tee $mean (f64.div (local.get $mean) (local.get $visits)))
              (f64.mul (global.get $scale)
                (f64.sqrt (f64.div (call $logarithm (i32.load offset=20 (local.get $edge))) (local.get $visits))))))
            (local.set $score (select (local.get $visits) (local.get $score) (global.get $is_final)))))
        (if (i32.or (f64.gt (local.get $score) (local.get $open_score))
                    (i32.and (f64.eq (local.get $score) (local.get $open_score))
                             (f64.gt (local.get $mean) (local.get $open_mean))))
          (then (local.set $open (local.get $place))
                (local.set $open_score (local.get $score))
                (local.set $open_mean (local.get $mean))))))
    (local.set $place (select (local.get $place) (local.get $count) (local.get $place)))
    (local.set $place (i32.sub (local.get $place) (i32.const 1)))
    (br_if $next (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
  (if (i32.or (f64.ge (local.get $proved_payoff) (f64.const {BEST}))
              (i32.or (i32.eqz (local.get $opens))
                      (f64.gt (local.get $proved_payoff)
                              (select (local.get $open_mean) (local.get $open_score) (global.get $is_final)))))
    (then (local.set $open (local.get $proved)))
    (else (local.set $opens (i32.sub (local.get $opens) (i32.const 1)))))
  (call $follow
    (i64.load (i32.add (i32.wrap_i64 (local.get $options)) (i32.shl (local.get $open) (i32.const 3))))
    (select (f64.const {BEST}) (f64.min (local.get $proved_payoff) (f64.const {BEST})) (local.get $opens)))
  (call $picked (local.get $open)))

;; A new edge ends the tree for this playout.
(func $follow (param $option i64) (param $enough f64) (local $edge i32)
  (global.set $node (call $mix (global.get $node) (local.get $option)))
  (if (global.get $is_final) (then return))
  (call $played (local.get $option))
  (if (i32.eqz (i32.load offset=16 (local.tee $edge (call $edge (global.get $node))))) (then
    (i64.store (local.get $edge) (global.get $node))
    (i32.store offset=20 (local.get $edge) (i32.const 1))
    (global.set $in_tree (i32.const 0))))
  (i32.store (global.get $path) (local.get $edge))
  (i32.store offset=4 (global.get $path) (global.get $side))
  (f64.store offset=8 (global.get $path) (local.get $enough))
  (global.set $path (i32.add (global.get $path) (i32.const 16)))
  (if (i32.eq (global.get $path) (i32.const {PATH_END})) (then (global.set $in_tree (i32.const 0)))))

;; Notes the picks of the move that is finally made.
(func $picked (param $place i32) (result i64)
  (if (global.get $is_final) (then
    (if (i32.eq (global.get $picks) (i32.const {MOST_PICKS})) (then unreachable))
    (i64.store offset={PICKS} (i32.shl (global.get $picks) (i32.const 3)) (i64.extend_i32_u (local.get $place)))
    (global.set $picks (i32.add (global.get $picks) (i32.const 1)))))
  (i64.extend_i32_u (local.get $place)))

;; `$side` sees one word, and the others see another.
(func $observe (param $own i64) (param $others i64) (local $side i32) (local $at i32)
  (loop $next
    (i64.store offset={KEYS} (local.tee $at (i32.shl (local.get $side) (i32.const 3)))
      (call $mix (i64.load offset={KEYS} (local.get $at))
        (select (local.get $own) (local.get $others) (i32.eq (local.get $side) (global.get $side)))))
    (br_if $next (i32.lt_u (local.tee $side (i32.add (local.get $side) (i32.const 1))) (i32.const {SIDES})))))

(func $descend (local $at i32)
  (global.set $in_tree (i32.const 1))
  (global.set $face_down (i64.const 0))
  (global.set $trail (i32.const {TRAIL}))
  (global.set $last (i64.const -1))
  (global.set $before_last (i64.const -1))
  (global.set $path (i32.const {PATH}))
  (global.set $exact_from (i32.const {PATH}))
  (loop $next
    (i64.store offset={KEYS} (i32.shl (local.get $at) (i32.const 3)) (i64.extend_i32_u (local.get $at)))
    (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (i32.const {SIDES})))))

(func $back_up (local $at i32) (local $edge i32) (local $payoff f64) (local $is_exact i32)
  (local.set $is_exact (i32.const {MAY_PROVE}))
  (local.set $at (global.get $path))
  (loop $next
    (if (i32.gt_u (local.get $at) (i32.const {PATH})) (then
      (local.set $edge (i32.load (local.tee $at (i32.sub (local.get $at) (i32.const 16)))))
      (local.set $payoff (f64.load offset={PAYOFFS} (i32.shl (i32.load offset=4 (local.get $at)) (i32.const 3))))
      (global.set $low (f64.min (global.get $low) (local.get $payoff)))
      (global.set $high (f64.max (global.get $high) (local.get $payoff)))
      (local.set $is_exact (i32.and (local.get $is_exact) (i32.ge_u (local.get $at) (global.get $exact_from))))
      (i32.store offset=16 (local.get $edge) (i32.add (i32.load offset=16 (local.get $edge)) (i32.const 1)))
      (if (local.get $is_exact)
        (then (f64.store offset=8 (local.get $edge) (local.get $payoff))
              (i32.store offset=20 (local.get $edge) (i32.const -1)))
        (else (if (i32.ge_s (i32.load offset=20 (local.get $edge)) (i32.const 0)) (then
          (f64.store offset=8 (local.get $edge) (f64.add (f64.load offset=8 (local.get $edge)) (local.get $payoff)))))))
      (local.set $is_exact (i32.and (local.get $is_exact) (f64.ge (local.get $payoff) (f64.load offset=8 (local.get $at)))))
      (br $next))))
  (global.set $scale (f64.mul (f64.const {EXPLORATION})
    (f64.max (f64.sub (global.get $high) (global.get $low)) (f64.const 0x1p-10)))))


;; Last good replies, with forgetting. In a game of skill, a side repeats what last did well
;; after the same two choices. The trail has each choice's slot, its side and its option, which
;; is stored so that none is 0.

(global $trail (mut i32) (i32.const 0))
(global $last (mut i64) (i64.const 0))
(global $before_last (mut i64) (i64.const 0))

(func $slot_of_reply (result i32)
  (i32.add (i32.const {REPLIES}) (i32.shl (i32.wrap_i64 (i64.shr_u
    (i64.mul (i64.const {MIXER}) (i64.add (i64.extend_i32_u (global.get $side))
      (i64.add (i64.shl (global.get $last) (i64.const 4)) (i64.mul (global.get $before_last) (i64.const 1000003)))))
    (i64.const {REPLY_SHIFT}))) (i32.const 3))))

;; Gives the reply's place among the options, or else `place`.
(func $reply (param $options i64) (param $place i32) (result i32) (local $at i32) (local $reply i64)
  (local.set $reply (i64.xor (i64.load (call $slot_of_reply)) (i64.const {UNSET})))
  (local.set $at (i32.wrap_i64 (i64.shr_u (local.get $options) (i64.const 32))))
  (loop $next
    (local.set $at (i32.sub (local.get $at) (i32.const 1)))
    (local.set $place (select (local.get $at) (local.get $place) (i64.eq (local.get $reply)
      (i64.load (i32.add (i32.wrap_i64 (local.get $options)) (i32.shl (local.get $at) (i32.const 3)))))))
    (br_if $next (local.get $at)))
  (local.get $place))

(func $played (param $option i64)
  (if (i32.lt_u (global.get $trail) (i32.const {TRAIL_END})) (then
    (i32.store (global.get $trail) (call $slot_of_reply))
    (i32.store offset=4 (global.get $trail) (global.get $side))
    (i64.store offset=8 (global.get $trail) (i64.xor (local.get $option) (i64.const {UNSET})))
    (global.set $trail (i32.add (global.get $trail) (i32.const 16)))))
  (global.set $before_last (global.get $last))
  (global.set $last (local.get $option)))

;; A choice beyond the tree. `place` is a random one.
(func $guess (param $options i64) (param $place i64) (result i64) (local $own i32)
  (local.set $own (call $reply (local.get $options) (i32.wrap_i64 (local.get $place))))
  (call $played (i64.load (i32.add (i32.wrap_i64 (local.get $options)) (i32.shl (local.get $own) (i32.const 3)))))
  (i64.extend_i32_u (local.get $own)))

;; Keeps the replies of whoever did well, and forgets those of the others.
(func $learn (local $at i32) (local $slot i32) (local $option i64) (local $kept i64) (local $middle f64)
  (local.set $middle (f64.mul (f64.add (global.get $low) (global.get $high)) (f64.const 0.5)))
  (local.set $at (i32.const {TRAIL}))
  (loop $next
    (if (i32.lt_u (local.get $at) (global.get $trail)) (then
      (local.set $kept (i64.load (local.tee $slot (i32.load (local.get $at)))))
      (local.set $option (i64.load offset=8 (local.get $at)))
      (i64.store (local.get $slot) (select (local.get $option)
        (select (i64.const 0) (local.get $kept) (i64.eq (local.get $kept) (local.get $option)))
        (f64.gt (f64.load offset={PAYOFFS} (i32.shl (i32.load offset=4 (local.get $at)) (i32.const 3)))
                (local.get $middle))))
      (local.set $at (i32.add (local.get $at) (i32.const 16)))
      (br $next)))))


;; What the host calls.

;; `bytes` is a power of two, with room for twice as many edges as there will be playouts.
(func (export "begin") (param $seed i64) (param $bytes i32)
  (global.set $state (local.get $seed))
  (global.set $mask (i32.sub (local.get $bytes) (i32.const 32)))
  (memory.fill (i32.const {EDGES}) (i32.const 0) (local.get $bytes))
  (global.set $playouts (i32.const 0))
  (global.set $is_final (i32.const 0))
  (memory.fill (i32.const {REPLIES}) (i32.const 0) (i32.const {REPLY_BYTES}))
  (global.set $low (f64.const inf))
  (global.set $high (f64.const -inf)))

;; Plays out from each of the `worlds` in turn, until there have been so many playouts in all.
(func (export "search") (param $worlds i64) (param $playouts i32)
  (loop $next
    (if (i32.lt_u (global.get $playouts) (local.get $playouts)) (then
      (global.set $playouts (i32.add (global.get $playouts) (i32.const 1)))
      (call $descend)
      (call $play_out (i64.load (i32.add (i32.wrap_i64 (local.get $worlds)) (i32.shl
        (i32.rem_u (global.get $playouts) (i32.wrap_i64 (i64.shr_u (local.get $worlds) (i64.const 32))))
        (i32.const 3)))))
      (call $back_up)
      (call $learn)
      (br $next)))))

;; After a playout has trapped. The choices of the entry that broke down count as the worst so far.
(func (export "recover") (local $edge i32)
  (global.set $pen (i32.const {PAD}))
  (loop $next
    (if (i32.gt_u (global.get $path) (global.get $path_before_entry)) (then
      (global.set $path (i32.sub (global.get $path) (i32.const 16)))
      (local.set $edge (i32.load (global.get $path)))
      (i32.store offset=16 (local.get $edge) (i32.add (i32.load offset=16 (local.get $edge)) (i32.const 1)))
      (f64.store offset=8 (local.get $edge)
        (f64.add (f64.load offset=8 (local.get $edge)) (f64.min (global.get $low) (f64.const 0))))
      (br $next)))))

;; Makes the best move, and gives the number of its input. The picks are then at PICKS.
(func (export "choose") (param $world i64) (result i64)
  (global.set $is_final (i32.const 1))
  (call $descend)
  (call $first_move (local.get $world)))
