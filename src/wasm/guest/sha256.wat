;; SHA-256 (FIPS 180-4), which every verdict needs and which is many times slower in interpreted JavaScript.

;; Little-endian words: the initial state, then the round constants.
(data $sha256_constants
  "\67\e6\09\6a\85\ae\67\bb\72\f3\6e\3c\3a\f5\4f\a5\7f\52\0e\51\8c\68\05\9b\ab\d9\83\1f\19\cd\e0\5b"
  "\98\2f\8a\42\91\44\37\71\cf\fb\c0\b5\a5\db\b5\e9\5b\c2\56\39\f1\11\f1\59\a4\82\3f\92\d5\5e\1c\ab"
  "\98\aa\07\d8\01\5b\83\12\be\85\31\24\c3\7d\0c\55\74\5d\be\72\fe\b1\de\80\a7\06\dc\9b\74\f1\9b\c1"
  "\c1\69\9b\e4\86\47\be\ef\c6\9d\c1\0f\cc\a1\0c\24\6f\2c\e9\2d\aa\84\74\4a\dc\a9\b0\5c\da\88\f9\76"
  "\52\51\3e\98\6d\c6\31\a8\c8\27\03\b0\c7\7f\59\bf\f3\0b\e0\c6\47\91\a7\d5\51\63\ca\06\67\29\29\14"
  "\85\0a\b7\27\38\21\1b\2e\fc\6d\2c\4d\13\0d\38\53\54\73\0a\65\bb\0a\6a\76\2e\c9\c2\81\85\2c\72\92"
  "\a1\e8\bf\a2\4b\66\1a\a8\70\8b\4b\c2\a3\51\6c\c7\19\e8\92\d1\24\06\99\d6\85\35\0e\f4\70\a0\6a\10"
  "\16\c1\a4\19\08\6c\37\1e\4c\77\48\27\b5\bc\b0\34\b3\0c\1c\39\4a\aa\d8\4e\4f\ca\9c\5b\f3\6f\2e\68"
  "\ee\82\8f\74\6f\63\a5\78\14\78\c8\84\08\02\c7\8c\fa\ff\be\90\eb\6c\50\a4\f7\a3\f9\be\f2\78\71\c6")

;; A new buffer that starts with the digest's 64 hex digits, or 0 if there is no room.
;; It holds the state at 64, the round constants at 96, the schedule at 352, and the padded message from 608.
(func $sha256 (param $bytes i32) (param $size i32) (result i32)
  (local $work i32) (local $padded i32) (local $at i32) (local $end i32) (local $digit i32)
  (local.set $padded (i32.and (i32.add (local.get $size) (i32.const 72)) (i32.const -64)))
  (local.set $work (call $calloc (i32.add (local.get $padded) (i32.const 608)) (i32.const 1)))
  (if (i32.eqz (local.get $work)) (then (return (i32.const 0))))
  (memory.init $sha256_constants (i32.add (local.get $work) (i32.const 64)) (i32.const 0) (i32.const 288))
  (local.set $at (i32.add (local.get $work) (i32.const 608)))
  (local.set $end (i32.add (local.get $at) (local.get $padded)))
  (memory.copy (local.get $at) (local.get $bytes) (local.get $size))
  (i32.store8 (i32.add (local.get $at) (local.get $size)) (i32.const 0x80))
  ;; The cap on memory keeps the length in bits within one word.
  (i32.store (i32.sub (local.get $end) (i32.const 4)) (call $swap_bytes (i32.shl (local.get $size) (i32.const 3))))
  (loop $blocks
    (call $sha256_schedule (local.get $work) (local.get $at))
    (call $sha256_compress (local.get $work))
    (br_if $blocks (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 64))) (local.get $end))))
  (local.set $at (i32.const 0))
  (loop $digits
    (local.set $digit
      (i32.load offset=64 (i32.add (local.get $work) (i32.shl (i32.shr_u (local.get $at) (i32.const 3)) (i32.const 2)))))
    (local.set $digit (i32.shr_u (i32.shl (local.get $digit) (i32.shl (local.get $at) (i32.const 2))) (i32.const 28)))
    (i32.store8
      (i32.add (local.get $work) (local.get $at))
      (i32.add (local.get $digit) (select (i32.const 48) (i32.const 87) (i32.lt_u (local.get $digit) (i32.const 10)))))
    (br_if $digits (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (i32.const 64))))
  (local.get $work))

(func $swap_bytes (param $x i32) (result i32)
  (i32.or
    (i32.rotr (i32.and (local.get $x) (i32.const 0x00ff00ff)) (i32.const 8))
    (i32.rotl (i32.and (local.get $x) (i32.const 0xff00ff00)) (i32.const 8))))

(func $sha256_schedule (param $work i32) (param $block i32)
  (local $at i32) (local $x i32) (local $y i32)
  (loop $copy
    (i32.store offset=352
      (i32.add (local.get $work) (local.get $at))
      (call $swap_bytes (i32.load (i32.add (local.get $block) (local.get $at)))))
    (br_if $copy (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (i32.const 64))))
  (local.set $at (local.get $work))
  (loop $extend
    (local.set $x (i32.load offset=356 (local.get $at)))
    (local.set $y (i32.load offset=408 (local.get $at)))
    (i32.store offset=416 (local.get $at)
      (i32.add
        (i32.add (i32.load offset=352 (local.get $at)) (i32.load offset=388 (local.get $at)))
        (i32.add
          (i32.xor
            (i32.xor (i32.rotr (local.get $x) (i32.const 7)) (i32.rotr (local.get $x) (i32.const 18)))
            (i32.shr_u (local.get $x) (i32.const 3)))
          (i32.xor
            (i32.xor (i32.rotr (local.get $y) (i32.const 17)) (i32.rotr (local.get $y) (i32.const 19)))
            (i32.shr_u (local.get $y) (i32.const 10))))))
    (local.set $at (i32.add (local.get $at) (i32.const 4)))
    (br_if $extend (i32.lt_u (local.get $at) (i32.add (local.get $work) (i32.const 192))))))

(func $sha256_compress (param $work i32)
  (local $a i32) (local $b i32) (local $c i32) (local $d i32) (local $e i32) (local $f i32) (local $g i32) (local $h i32)
  (local $at i32) (local $sum i32)
  (local.set $a (i32.load offset=64 (local.get $work)))
  (local.set $b (i32.load offset=68 (local.get $work)))
  (local.set $c (i32.load offset=72 (local.get $work)))
  (local.set $d (i32.load offset=76 (local.get $work)))
  (local.set $e (i32.load offset=80 (local.get $work)))
  (local.set $f (i32.load offset=84 (local.get $work)))
  (local.set $g (i32.load offset=88 (local.get $work)))
  (local.set $h (i32.load offset=92 (local.get $work)))
  (local.set $at (local.get $work))
  (loop $rounds
    (local.set $sum
      (i32.add
        (i32.add (local.get $h) (i32.add (i32.load offset=96 (local.get $at)) (i32.load offset=352 (local.get $at))))
        (i32.add
          (i32.xor
            (i32.xor (i32.rotr (local.get $e) (i32.const 6)) (i32.rotr (local.get $e) (i32.const 11)))
            (i32.rotr (local.get $e) (i32.const 25)))
          (i32.xor (local.get $g) (i32.and (local.get $e) (i32.xor (local.get $f) (local.get $g)))))))
    (local.set $h (local.get $g))
    (local.set $g (local.get $f))
    (local.set $f (local.get $e))
    (local.set $e (i32.add (local.get $d) (local.get $sum)))
    (local.set $d (local.get $c))
    (local.set $c (local.get $b))
    (local.set $b (local.get $a))
    (local.set $a
      (i32.add
        (local.get $sum)
        (i32.add
          (i32.xor
            (i32.xor (i32.rotr (local.get $b) (i32.const 2)) (i32.rotr (local.get $b) (i32.const 13)))
            (i32.rotr (local.get $b) (i32.const 22)))
          (i32.or
            (i32.and (local.get $b) (local.get $c))
            (i32.and (local.get $d) (i32.or (local.get $b) (local.get $c)))))))
    (local.set $at (i32.add (local.get $at) (i32.const 4)))
    (br_if $rounds (i32.lt_u (local.get $at) (i32.add (local.get $work) (i32.const 256)))))
  (i32.store offset=64 (local.get $work) (i32.add (i32.load offset=64 (local.get $work)) (local.get $a)))
  (i32.store offset=68 (local.get $work) (i32.add (i32.load offset=68 (local.get $work)) (local.get $b)))
  (i32.store offset=72 (local.get $work) (i32.add (i32.load offset=72 (local.get $work)) (local.get $c)))
  (i32.store offset=76 (local.get $work) (i32.add (i32.load offset=76 (local.get $work)) (local.get $d)))
  (i32.store offset=80 (local.get $work) (i32.add (i32.load offset=80 (local.get $work)) (local.get $e)))
  (i32.store offset=84 (local.get $work) (i32.add (i32.load offset=84 (local.get $work)) (local.get $f)))
  (i32.store offset=88 (local.get $work) (i32.add (i32.load offset=88 (local.get $work)) (local.get $g)))
  (i32.store offset=92 (local.get $work) (i32.add (i32.load offset=92 (local.get $work)) (local.get $h))))
