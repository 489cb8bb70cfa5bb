;; What every module is built on. A name in braces is a constant of layout.py.
;; `unreachable` gives the game up, and the plain machine then plays it.

(import "host" "call" (func $host (param i32 i64 i64) (result i32)))
(memory (export "memory") {PAGES} {PAGES})
(type $equality (func (param i64 i64) (result i32)))

(global $heap (mut i32) (i32.const {HEAP}))
(global $kept (mut i32) (i32.const {KEPT}))
(global $work (mut i64) (i64.const 0))
(global $phase (export "phase") (mut i64) (i64.const 0))
(global $game (export "game") (mut i32) (i32.const 0))
(global $stream (mut i32) (i32.const 0))
;; Differs from game to game, and no number has it as its upper half.
(global $epoch (mut i32) (i32.const 0x80000001))


;; Memory. The heap ends where the memory does, so a load finds out when it is full.

(func $allocate (param $bytes i32) (result i32)
  (global.get $heap)
  (global.set $heap (i32.add (global.get $heap) (local.get $bytes)))
  (drop (i32.load (global.get $heap))))

;; Zeroed memory that outlives the game.
(func $keep (param $bytes i32) (result i32)
  (global.get $kept)
  (global.set $kept (i32.add (global.get $kept) (local.get $bytes)))
  (if (i32.gt_u (global.get $kept) (i32.const {HEAP})) (then unreachable)))

;; In whole words. For the few that most lists have, this is quicker than `memory.copy`.
(func $copy (param $to i32) (param $from i32) (param $bytes i32) (local $at i32)
  (loop $next
    (if (i32.lt_u (local.get $at) (local.get $bytes)) (then
      (i64.store (i32.add (local.get $to) (local.get $at))
        (i64.load (i32.add (local.get $from) (local.get $at))))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br $next)))))

;; Copies 64 bytes at a time, and at least once, so it may write up to 64 past the end.
(func $spill (param $to i32) (param $from i32) (param $bytes i32)
  (loop $next
    (v128.store (local.get $to) (v128.load (local.get $from)))
    (v128.store offset=16 (local.get $to) (v128.load offset=16 (local.get $from)))
    (v128.store offset=32 (local.get $to) (v128.load offset=32 (local.get $from)))
    (v128.store offset=48 (local.get $to) (v128.load offset=48 (local.get $from)))
    (local.set $to (i32.add (local.get $to) (i32.const 64)))
    (local.set $from (i32.add (local.get $from) (i32.const 64)))
    (br_if $next (i32.gt_s (local.tee $bytes (i32.sub (local.get $bytes) (i32.const 64))) (i32.const 0)))))

;; 64 bytes at a time, and at least once.
(func $fill (param $at i32) (param $end i32) (param $value i64) (local $two v128)
  (local.set $two (i64x2.splat (local.get $value)))
  (loop $next
    (v128.store (local.get $at) (local.get $two))
    (v128.store offset=16 (local.get $at) (local.get $two))
    (v128.store offset=32 (local.get $at) (local.get $two))
    (v128.store offset=48 (local.get $at) (local.get $two))
    (br_if $next
      (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 64))) (local.get $end)))))


;; Numbers. Each is within the language's limit, so no sum of two overflows.

(func $checked (param $number i64) (result i64)
  (if (i64.gt_u (i64.add (local.get $number) (i64.const {LARGEST}))
                (i64.shl (i64.const {LARGEST}) (i64.const 1)))
    (then unreachable))
  (local.get $number))

(func $times (param $a i64) (param $b i64) (result i64)
  (if (f64.gt (f64.abs (f64.mul (f64.convert_i64_s (local.get $a)) (f64.convert_i64_s (local.get $b))))
              (f64.const 2e18))
    (then unreachable))
  (call $checked (i64.mul (local.get $a) (local.get $b))))

(func $days_after (param $day i64) (param $days i64) (result i64)
  (local.set $day (i64.add (local.get $day) (local.get $days)))
  (if (i64.ge_u (i64.sub (local.get $day) (i64.const 1)) (i64.const {LAST_DAY})) (then unreachable))
  (local.get $day))


;; Lists: the length in the upper half, and the address of the first item in the lower.

(func $list (param $at i32) (param $bytes i32) (result i64)
  (i64.or (i64.shl (i64.extend_i32_u (local.get $bytes)) (i64.const 29))
          (i64.extend_i32_u (local.get $at))))

(func $bytes (param $list i64) (result i32)
  (i32.shl (i32.wrap_i64 (i64.shr_u (local.get $list) (i64.const 32))) (i32.const 3)))

;; The word after a list that has grown holds the epoch and how much room is left. The first list
;; to write there takes that room, so no other list that shares the items ever changes.
(func $append (param $list i64) (param $item i64) (result i64)
  (local $end i32) (local $bytes i32) (local $at i32)
  (local.set $bytes (i32.wrap_i64 (i64.shr_u (local.get $list) (i64.const 29))))
  (local.set $end (i32.add (i32.wrap_i64 (local.get $list)) (local.get $bytes)))
  (if (i32.or (i32.ne (i32.load offset=4 (local.get $end)) (global.get $epoch))
              (i32.eqz (i32.load (local.get $end))))
    (then
      (local.set $at (call $allocate (i32.add (i32.shl (local.get $bytes) (i32.const 1)) (i32.const 72))))
      (call $copy (local.get $at) (i32.wrap_i64 (local.get $list)) (local.get $bytes))
      (local.set $list (call $list (local.get $at) (local.get $bytes)))
      (local.set $end (i32.add (local.get $at) (local.get $bytes)))
      (i32.store (local.get $end) (i32.add (i32.shr_u (local.get $bytes) (i32.const 3)) (i32.const 8)))))
  (i32.store offset=8 (local.get $end) (i32.sub (i32.load (local.get $end)) (i32.const 1)))
  (i32.store offset=12 (local.get $end) (global.get $epoch))
  (i64.store (local.get $end) (local.get $item))
  (i64.add (local.get $list) (i64.const 0x100000000)))

;; An empty list with room for eight items.
(func $roomy (result i64) (local $at i32)
  (local.set $at (call $allocate (i32.const 72)))
  (i64.store (local.get $at)
    (i64.or (i64.shl (i64.extend_i32_u (global.get $epoch)) (i64.const 32)) (i64.const 8)))
  (i64.extend_i32_u (local.get $at)))

(func $short (param $list i64) (result i64)
  (if (i64.gt_u (i64.shr_u (local.get $list) (i64.const 32)) (i64.const {LONGEST})) (then unreachable))
  (local.get $list))

(func $extend (param $list i64) (param $more i64) (result i64)
  (loop $next
    (if (i32.wrap_i64 (i64.shr_u (local.get $more) (i64.const 32))) (then
      (local.set $list (call $append (local.get $list) (i64.load (i32.wrap_i64 (local.get $more)))))
      (local.set $more (i64.sub (local.get $more) (i64.const 0xFFFFFFF8)))
      (br $next))))
  (call $short (local.get $list)))

(func $join (param $a i64) (param $b i64) (result i64)
  (local $at i32) (local $first i32) (local $both i32)
  (local.set $first (call $bytes (local.get $a)))
  (local.set $both (i32.add (local.get $first) (call $bytes (local.get $b))))
  (local.set $at (call $allocate (local.get $both)))
  (call $copy (local.get $at) (i32.wrap_i64 (local.get $a)) (local.get $first))
  (call $copy (i32.add (local.get $at) (local.get $first)) (i32.wrap_i64 (local.get $b))
    (i32.sub (local.get $both) (local.get $first)))
  (call $short (call $list (local.get $at) (local.get $both))))

;; A copy with room to spill into.
(func $copied (param $list i64) (result i64) (local $at i32) (local $bytes i32)
  (local.set $bytes (call $bytes (local.get $list)))
  (call $copy (local.tee $at (call $allocate (i32.add (local.get $bytes) (i32.const 64))))
    (i32.wrap_i64 (local.get $list)) (local.get $bytes))
  (call $list (local.get $at) (local.get $bytes)))

;; `place` counts from 1, and may be nothing.
(func $removed (param $list i64) (param $place i64) (result i64)
  (local $from i32) (local $at i32) (local $bytes i32) (local $before i32)
  (if (i64.lt_s (local.get $place) (i64.const 1)) (then unreachable))
  (local.set $list (i64.sub (local.get $list) (i64.const 0x100000000)))
  (local.set $bytes (i32.wrap_i64 (i64.shr_u (local.get $list) (i64.const 29))))
  (if (i32.and (i64.eq (local.get $place) (i64.const 1)) (i32.gt_u (local.get $bytes) (i32.const 128)))
    (then (return (i64.add (local.get $list) (i64.const 8)))))
  (local.set $from (i32.wrap_i64 (local.get $list)))
  (local.set $before (i32.shl (i32.sub (i32.wrap_i64 (local.get $place)) (i32.const 1)) (i32.const 3)))
  (local.set $at (call $allocate (i32.add (local.get $bytes) (i32.const 64))))
  (call $spill (local.get $at) (local.get $from) (local.get $before))
  (call $spill (i32.add (local.get $at) (local.get $before))
    (i32.add (i32.add (local.get $from) (local.get $before)) (i32.const 8))
    (i32.sub (local.get $bytes) (local.get $before)))
  ;; What spilled over could be taken for room to grow.
  (call $fill (local.tee $from (i32.add (local.get $at) (local.get $bytes))) (local.get $from) (i64.const 0))
  (i64.or (i64.and (local.get $list) (i64.const 0xFFFFFFFF00000000)) (i64.extend_i32_u (local.get $at))))

(func $precedes (param $a i64) (param $b i64) (param $are_texts i32) (result i32)
  (if (result i32) (local.get $are_texts)
    (then (call $text_precedes (local.get $a) (local.get $b)))
    (else (i64.lt_s (local.get $a) (local.get $b)))))

;; A stable merge sort of a list of keys and items in turn. Gives the items.
(func $sorted (param $pairs i64) (param $are_texts i32) (result i64)
  (local $from i32) (local $to i32) (local $bytes i32) (local $run i32) (local $out i32)
  (local $left i32) (local $middle i32) (local $right i32) (local $end i32) (local $taken i32)
  (local.set $from (i32.wrap_i64 (local.get $pairs)))
  (local.set $to (call $allocate (local.tee $bytes (call $bytes (local.get $pairs)))))
  (local.set $run (i32.const 16))
  (loop $pass
    (if (i32.lt_u (local.get $run) (local.get $bytes)) (then
      (local.set $out (local.tee $end (i32.const 0)))
      (loop $next
        (if (i32.eq (local.get $out) (local.get $end)) (then
          (local.set $left (local.get $out))
          (local.set $right (local.tee $middle
            (call $least (i32.add (local.get $left) (local.get $run)) (local.get $bytes))))
          (local.set $end (call $least (i32.add (local.get $middle) (local.get $run)) (local.get $bytes)))))
        (if (if (result i32) (i32.eq (local.get $right) (local.get $end))
              (then (i32.const 0))
              (else (if (result i32) (i32.eq (local.get $left) (local.get $middle))
                (then (i32.const 1))
                (else (call $precedes (i64.load (i32.add (local.get $from) (local.get $right)))
                  (i64.load (i32.add (local.get $from) (local.get $left))) (local.get $are_texts))))))
          (then (local.set $right (i32.add (local.tee $taken (local.get $right)) (i32.const 16))))
          (else (local.set $left (i32.add (local.tee $taken (local.get $left)) (i32.const 16)))))
        (v128.store (i32.add (local.get $to) (local.get $out))
          (v128.load (i32.add (local.get $from) (local.get $taken))))
        (br_if $next (i32.lt_u (local.tee $out (i32.add (local.get $out) (i32.const 16))) (local.get $bytes))))
      (local.get $from) (local.set $from (local.get $to)) (local.set $to)
      (local.set $run (i32.shl (local.get $run) (i32.const 1)))
      (br $pass))))
  (local.set $out (i32.const 0))
  (loop $next
    (if (i32.lt_u (i32.shl (local.get $out) (i32.const 1)) (local.get $bytes)) (then
      (i64.store (i32.add (local.get $to) (local.get $out))
        (i64.load offset=8 (i32.add (local.get $from) (i32.shl (local.get $out) (i32.const 1)))))
      (local.set $out (i32.add (local.get $out) (i32.const 8)))
      (br $next))))
  (call $list (local.get $to) (local.get $out)))

(func $least (param $a i32) (param $b i32) (result i32)
  (select (local.get $a) (local.get $b) (i32.lt_u (local.get $a) (local.get $b))))


;; Weighted picks.

;; Turns a new list of weights into their running totals.
(func $accumulated (param $weights i64) (result i64) (local $at i32) (local $end i32) (local $total i64)
  (local.set $end (i32.add (local.tee $at (i32.wrap_i64 (local.get $weights))) (call $bytes (local.get $weights))))
  (loop $next
    (if (i32.lt_u (local.get $at) (local.get $end)) (then
      (if (i64.gt_s (i64.load (local.get $at)) (i64.const 0))
        (then (local.set $total (i64.add (local.get $total) (i64.load (local.get $at))))))
      ;; Past this a float is not exact.
      (if (i64.ge_s (local.get $total) (i64.const 0x20000000000000)) (then unreachable))
      (i64.store (local.get $at) (local.get $total))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br $next))))
  (if (i64.eqz (local.get $total)) (then unreachable))
  (local.get $weights))

;; A binary search with no branch on the draw, which the processor could not foresee.
(func $pick_weighted (param $items i64) (param $totals i64) (param $draw f64) (result i64)
  (local $first i32) (local $at i32) (local $count i32) (local $half i32) (local $mark i64)
  (local.set $at (local.tee $first (i32.wrap_i64 (local.get $totals))))
  (local.set $count (i32.wrap_i64 (i64.shr_u (local.get $totals) (i64.const 32))))
  (local.set $mark (i64.trunc_sat_f64_s (f64.mul (local.get $draw) (f64.convert_i64_s
    (i64.load (i32.add (local.get $at) (i32.shl (i32.sub (local.get $count) (i32.const 1)) (i32.const 3))))))))
  (loop $next
    (if (local.tee $half (i32.shr_u (local.get $count) (i32.const 1))) (then
      (local.set $count (i32.sub (local.get $count) (local.get $half)))
      (local.set $half (i32.add (local.get $at) (i32.shl (local.get $half) (i32.const 3))))
      (local.set $at (select (local.get $half) (local.get $at)
        (i64.le_s (i64.load (i32.sub (local.get $half) (i32.const 8))) (local.get $mark))))
      (br $next))))
  (i64.load (i32.add (i32.wrap_i64 (local.get $items)) (i32.sub (local.get $at) (local.get $first)))))


;; Hash maps with open addressing. A map is its capacity, count, entries and whether it is kept.
;; An entry is an odd hash, a key and a value. `equal` is the keys' place in the function table.

(func $probe (param $map i32) (param $hash i64) (param $key i64) (param $equal i32) (result i32)
  (local $place i32) (local $entry i32)
  ;; Keys that follow one another take places that do, and so never collide.
  (local.set $place (i32.wrap_i64 (i64.add (i64.shr_u (local.get $hash) (i64.const 1))
    (i64.shr_u (i64.mul (i64.shr_u (local.get $hash) (i64.const 12)) (i64.const {MIXER})) (i64.const 40)))))
  (loop $next
    (local.set $place (i32.and (local.get $place) (i32.sub (i32.load (local.get $map)) (i32.const 1))))
    (local.set $entry (i32.add (i32.load offset=8 (local.get $map)) (i32.mul (local.get $place) (i32.const 24))))
    (if (i64.eq (i64.load (local.get $entry)) (local.get $hash))
      (then
        (if (i64.eq (i64.load offset=8 (local.get $entry)) (local.get $key)) (then (return (local.get $entry))))
        (if (call_indirect (type $equality) (i64.load offset=8 (local.get $entry)) (local.get $key) (local.get $equal))
          (then (return (local.get $entry)))))
      (else (if (i64.eqz (i64.load (local.get $entry))) (then (return (local.get $entry))))))
    (local.set $place (i32.add (local.get $place) (i32.const 1)))
    (br $next))
  unreachable)

(func $same (type $equality) (i64.eq (local.get 0) (local.get 1)))

(func $get (param $map i32) (param $key i64) (param $hash i64) (param $equal i32) (param $default i64) (result i64)
  (local $entry i32)
  (if (i32.eqz (i32.load (local.get $map))) (then (return (local.get $default))))
  (local.set $entry (call $probe (local.get $map)
    (i64.or (i64.shl (local.get $hash) (i64.const 1)) (i64.const 1)) (local.get $key) (local.get $equal)))
  (select (i64.load offset=16 (local.get $entry)) (local.get $default) (i32.load (local.get $entry))))

;; The address of a key's value, which is `default` if the key is new.
(func $slot (param $map i32) (param $key i64) (param $hash i64) (param $equal i32) (param $default i64) (result i32)
  (local $entry i32)
  (if (i32.ge_u (i32.shl (i32.load offset=4 (local.get $map)) (i32.const 1)) (i32.load (local.get $map)))
    (then (call $grow (local.get $map))))
  (local.set $hash (i64.or (i64.shl (local.get $hash) (i64.const 1)) (i64.const 1)))
  (local.set $entry (call $probe (local.get $map) (local.get $hash) (local.get $key) (local.get $equal)))
  (if (i32.eqz (i32.load (local.get $entry))) (then
    (i32.store offset=4 (local.get $map) (i32.add (i32.load offset=4 (local.get $map)) (i32.const 1)))
    (i64.store (local.get $entry) (local.get $hash))
    (i64.store offset=8 (local.get $entry) (local.get $key))
    (i64.store offset=16 (local.get $entry) (local.get $default))))
  (i32.add (local.get $entry) (i32.const 16)))

(func $grow (param $map i32) (local $at i32) (local $end i32) (local $bytes i32) (local $entry i32)
  (local.set $end (i32.add (local.tee $at (i32.load offset=8 (local.get $map)))
    (i32.mul (i32.load (local.get $map)) (i32.const 24))))
  (i32.store (local.get $map)
    (select (i32.shl (i32.load (local.get $map)) (i32.const 3)) (i32.const 32) (i32.load (local.get $map))))
  (local.set $bytes (i32.mul (i32.load (local.get $map)) (i32.const 24)))
  (i32.store offset=8 (local.get $map) (if (result i32) (i32.load offset=12 (local.get $map))
    (then (call $keep (local.get $bytes)))
    (else (memory.fill (local.tee $entry (call $allocate (local.get $bytes))) (i32.const 0) (local.get $bytes))
          (local.get $entry))))
  (loop $next
    (if (i32.lt_u (local.get $at) (local.get $end)) (then
      (if (i32.load (local.get $at)) (then
        (local.set $entry (call $probe (local.get $map)
          (i64.load (local.get $at)) (i64.load offset=8 (local.get $at)) (i32.const 0)))
        (v128.store (local.get $entry) (v128.load (local.get $at)))
        (i64.store offset=16 (local.get $entry) (i64.load offset=16 (local.get $at)))))
      (local.set $at (i32.add (local.get $at) (i32.const 24)))
      (br $next)))))


;; Texts are interned, and numbered in order. Each has 32 bytes at TEXTS: the address and length of
;; its UTF-8, its hash, and one more than the number of its plain spelling once that is known.
;; A new text is written at `$pen`.

(global $texts (mut i32) (i32.const 0))
(global $pen (mut i32) (i32.const {PAD}))

(func $header (param $text i64) (result i32)
  (i32.add (i32.shl (i32.wrap_i64 (local.get $text)) (i32.const 5)) (i32.const {TEXTS})))

(func $write (param $text i64) (local $header i32) (local $at i32) (local $from i32)
  (local.set $header (i32.shl (i32.wrap_i64 (local.get $text)) (i32.const 5)))
  (local.set $from (i32.load offset={TEXTS} (local.get $header)))
  (global.set $pen (i32.add (local.tee $at (global.get $pen))
    (i32.load offset={TEXTS} (i32.add (local.get $header) (i32.const 4)))))
  (if (i32.gt_u (global.get $pen) (i32.const {PAD_END})) (then unreachable))
  (loop $next
    (v128.store (local.get $at) (v128.load (local.get $from)))
    (local.set $from (i32.add (local.get $from) (i32.const 16)))
    (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (global.get $pen)))))

(func $write_byte (param $byte i32)
  (if (i32.ge_u (global.get $pen) (i32.const {PAD_END})) (then unreachable))
  (i32.store8 (global.get $pen) (local.get $byte))
  (global.set $pen (i32.add (global.get $pen) (i32.const 1))))

(func $write_number (param $number i64)
  (if (i64.lt_s (local.get $number) (i64.const 0)) (then
    (call $write_byte (i32.const 45))
    (local.set $number (i64.sub (i64.const 0) (local.get $number)))))
  (if (i64.gt_u (local.get $number) (i64.const 9))
    (then (call $write_number (i64.div_u (local.get $number) (i64.const 10)))))
  (call $write_byte (i32.add (i32.wrap_i64 (i64.rem_u (local.get $number) (i64.const 10))) (i32.const 48))))

;; The text that has been written, which leaves the pad empty.
(func $intern (result i64)
  (local $length i32) (local $at i32) (local $hash i64) (local $place i32) (local $text i32) (local $header i32)
  (local.set $length (i32.sub (global.get $pen) (i32.const {PAD})))
  (i64.store (global.get $pen) (i64.const 0))
  (global.set $pen (i32.const {PAD}))
  (local.set $hash (i64.extend_i32_u (local.get $length)))
  (loop $next
    (local.set $hash (i64.mul (i64.rotl (local.get $hash) (i64.const 29)) (i64.const {MIXER})))
    (if (i32.lt_u (local.get $at) (local.get $length)) (then
      (local.set $hash (i64.mul (i64.xor (local.get $hash) (i64.load offset={PAD} (local.get $at))) (i64.const {MIXER})))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br $next))))
  (local.set $place (i32.wrap_i64 (i64.shr_u (local.get $hash) (i64.const 32))))
  (loop $next
    (local.set $place (i32.and (i32.add (local.get $place) (i32.const 4)) (i32.const {INDEX_MASK})))
    (if (local.tee $text (i32.load offset={INDEX} (local.get $place))) (then
      (local.set $header (i32.add (i32.shl (local.get $text) (i32.const 5)) (i32.sub (i32.const {TEXTS}) (i32.const 32))))
      (br_if $next (i64.ne (i64.load offset=8 (local.get $header)) (local.get $hash)))
      (br_if $next (i32.ne (i32.load offset=4 (local.get $header)) (local.get $length)))
      (local.set $at (i32.const 0))
      (loop $word
        (if (i32.ge_u (local.get $at) (local.get $length))
          (then (return (i64.extend_i32_u (i32.sub (local.get $text) (i32.const 1))))))
        (br_if $next (i64.ne (i64.load offset={PAD} (local.get $at))
                             (i64.load (i32.add (i32.load (local.get $header)) (local.get $at)))))
        (local.set $at (i32.add (local.get $at) (i32.const 8)))
        (br $word)))))
  (if (i32.eq (local.tee $text (global.get $texts)) (i32.const {MOST_TEXTS})) (then unreachable))
  (global.set $texts (i32.add (local.get $text) (i32.const 1)))
  (i32.store offset={INDEX} (local.get $place) (global.get $texts))
  (local.set $header (call $header (i64.extend_i32_u (local.get $text))))
  (i32.store (local.get $header)
    (local.tee $at (call $keep (i32.and (i32.add (local.get $length) (i32.const 8)) (i32.const -8)))))
  (call $copy (local.get $at) (i32.const {PAD}) (local.get $length))
  (i32.store offset=4 (local.get $header) (local.get $length))
  (i64.store offset=8 (local.get $header) (local.get $hash))
  (i64.extend_i32_u (local.get $text)))

;; The rules' own texts, each after its length, get the numbers that the code knows them by.
(func (export "intern") (param $at i32) (param $end i32) (local $length i32)
  (loop $next
    (local.set $length (i32.load (local.get $at)))
    (memory.copy (i32.const {PAD}) (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $length))
    (global.set $pen (i32.add (i32.const {PAD}) (local.get $length)))
    (drop (call $intern))
    (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (local.get $length))) (local.get $end)))))

(func (export "text") (param $length i32) (result i64)
  (global.set $pen (i32.add (i32.const {PAD}) (local.get $length)))
  (call $intern))

;; The host writes its text on the pad, and gives the length: -1 for nothing, or -2 for a fault.
(func $from_host (param $service i32) (param $a i64) (param $b i64) (result i64) (local $length i32)
  (local.set $length (call $host (local.get $service) (local.get $a) (local.get $b)))
  (if (i32.eq (local.get $length) (i32.const -1)) (then (return (i64.const {NOTHING}))))
  (if (i32.lt_s (local.get $length) (i32.const 0)) (then unreachable))
  (global.set $pen (i32.add (i32.const {PAD}) (local.get $length)))
  (call $intern))

(func $write_date (param $day i64) (local $days i64) (local $era i64) (local $year i64) (local $month i64)
  ;; Years begin in March here, so that a leap day comes last.
  (local.set $era (i64.div_u (local.tee $day (i64.add (local.get $day) (i64.const 305))) (i64.const 146097)))
  (local.set $days (i64.rem_u (local.get $day) (i64.const 146097)))
  (local.set $year (i64.div_u
    (i64.sub (i64.add (i64.sub (local.get $days) (i64.div_u (local.get $days) (i64.const 1460)))
                      (i64.div_u (local.get $days) (i64.const 36524)))
             (i64.div_u (local.get $days) (i64.const 146096)))
    (i64.const 365)))
  (local.set $days (i64.sub (i64.add (local.get $days) (i64.div_u (local.get $year) (i64.const 100)))
    (i64.div_u (i64.mul (local.get $year) (i64.const 1461)) (i64.const 4))))
  (local.set $month (i64.div_u (i64.add (i64.mul (local.get $days) (i64.const 5)) (i64.const 2)) (i64.const 153)))
  (local.set $year (i64.add (i64.add (local.get $year) (i64.mul (local.get $era) (i64.const 400)))
    (i64.div_u (local.get $month) (i64.const 10))))
  (call $write_two_digits (i64.div_u (local.get $year) (i64.const 100)))
  (call $write_two_digits (i64.rem_u (local.get $year) (i64.const 100)))
  (call $write_byte (i32.const 45))
  (call $write_two_digits (i64.add (i64.rem_u (i64.add (local.get $month) (i64.const 2)) (i64.const 12)) (i64.const 1)))
  (call $write_byte (i32.const 45))
  (call $write_two_digits (i64.sub (i64.add (local.get $days) (i64.const 1))
    (i64.div_u (i64.add (i64.mul (local.get $month) (i64.const 153)) (i64.const 2)) (i64.const 5)))))

(func $write_two_digits (param $number i64)
  (if (i64.lt_u (local.get $number) (i64.const 10)) (then (call $write_byte (i32.const 48))))
  (call $write_number (local.get $number)))

(func $plain (param $text i64) (result i64) (local $plain i64)
  (local.set $plain (call $spelled (local.get $text)))
  (i32.store offset=16 (call $header (local.get $text)) (i32.add (i32.wrap_i64 (local.get $plain)) (i32.const 1)))
  (local.get $plain))

;; Only the host knows Unicode.
(func $spelled (param $text i64) (result i64) (local $at i32) (local $end i32) (local $byte i32)
  (local.set $end (i32.add (local.tee $at (i32.load (call $header (local.get $text))))
    (i32.load offset=4 (call $header (local.get $text)))))
  (loop $next
    (if (i32.lt_u (local.get $at) (local.get $end)) (then
      (if (i32.gt_u (local.tee $byte (i32.load8_u (local.get $at))) (i32.const 127))
        (then (return (call $from_host (i32.const {PLAIN}) (local.get $text) (i64.const 0)))))
      (if (i32.or (i32.lt_u (i32.sub (local.get $byte) (i32.const 48)) (i32.const 10))
                  (i32.lt_u (i32.sub (i32.or (local.get $byte) (i32.const 32)) (i32.const 97)) (i32.const 26)))
        (then (call $write_byte (i32.or (local.get $byte) (i32.const 32)))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br $next))))
  (call $intern))

;; Of plain spellings, which hold no zero but the one at their end.
(func $text_precedes (param $one i64) (param $other i64) (result i32) (local $a i32) (local $b i32)
  (if (i64.eq (local.get $one) (local.get $other)) (then (return (i32.const 0))))
  (local.set $a (i32.load (call $header (local.get $one))))
  (local.set $b (i32.load (call $header (local.get $other))))
  (loop $next
    (if (i32.eq (i32.load8_u (local.get $a)) (i32.load8_u (local.get $b))) (then
      (local.set $a (i32.add (local.get $a) (i32.const 1)))
      (local.set $b (i32.add (local.get $b) (i32.const 1)))
      (br $next))))
  (i32.lt_u (i32.load8_u (local.get $a)) (i32.load8_u (local.get $b))))


;; Figures. A tally is a map of how often each value came, the tally before it, how many games gave
;; it a value, its key, and then for each game the values' sum, count and digest.

(global $tallies (export "tallies") (mut i32) (i32.const 0))
(global $rows (mut i32) (i32.const 1))
(global $row (mut i32) (i32.const 0))

(func $tally (param $key i64) (result i32) (local $slot i32) (local $tally i32)
  (i32.store offset=12 (i32.const {TALLIES}) (i32.const 1))
  (local.set $slot (call $slot (i32.const {TALLIES}) (local.get $key) (local.get $key) (i32.const 0) (i64.const 0)))
  (if (i32.eqz (i32.load (local.get $slot))) (then
    (local.set $tally (call $keep (i32.add (i32.mul (global.get $rows) (i32.const 24)) (i32.const 32))))
    (i32.store offset=12 (local.get $tally) (i32.const 1))
    (i32.store offset=16 (local.get $tally) (global.get $tallies))
    (i64.store offset=24 (local.get $tally) (local.get $key))
    (global.set $tallies (local.get $tally))
    (i32.store (local.get $slot) (local.get $tally))))
  (i32.load (local.get $slot)))

(func $figure (param $key i64) (param $value i64) (local $tally i32) (local $at i32)
  (local.set $tally (call $tally (local.get $key)))
  (local.set $at (call $slot (local.get $tally) (local.get $value) (local.get $value) (i32.const 0) (i64.const 0)))
  (i64.store (local.get $at) (i64.add (i64.load (local.get $at)) (i64.const 1)))
  (local.set $at (i32.add (local.get $tally) (i32.mul (global.get $row) (i32.const 24))))
  (i32.store offset=20 (local.get $tally)
    (i32.add (i32.load offset=20 (local.get $tally)) (i64.eqz (i64.load offset=40 (local.get $at)))))
  (i64.store offset=32 (local.get $at) (call $checked (i64.add (i64.load offset=32 (local.get $at)) (local.get $value))))
  (i64.store offset=40 (local.get $at) (i64.add (i64.load offset=40 (local.get $at)) (i64.const 1)))
  (i64.store offset=48 (local.get $at)
    (i64.mul (i64.xor (i64.rotl (i64.load offset=48 (local.get $at)) (i64.const 29)) (local.get $value)) (i64.const {MIXER}))))
