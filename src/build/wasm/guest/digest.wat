;; `digest` in sha256.ts: SHA-256 (FIPS 180-4) of a string, or of a value's canonical JSON (RFC 8785).

;; Addresses: 64 round constants, the first hash, the hash so far, and the block, which grows into its 64 words.
(global $constants (mut i32) (i32.const 0))
(global $first_hash (mut i32) (i32.const 0))
(global $hash (mut i32) (i32.const 0))
(global $block (mut i32) (i32.const 0))
;; How many bytes have been hashed.
(global $absorbed (mut i32) (i32.const 0))

(func $start_digest
  (local $prime i32)
  (local $offset i32)
  (local $name i32)
  (global.set $constants (call $malloc (i32.const 576)))
  (global.set $first_hash (i32.add (global.get $constants) (i32.const 256)))
  (global.set $hash (i32.add (global.get $first_hash) (i32.const 32)))
  (global.set $block (i32.add (global.get $hash) (i32.const 32)))
  ;; The standard's constants are the fractions of the roots of the first primes.
  (local.set $prime (i32.const 1))
  (loop $next
    (local.set $prime (call $next_prime (local.get $prime)))
    (call $store_fraction (global.get $constants) (local.get $offset) (call $cbrt (f64.convert_i32_u (local.get $prime))))
    (if (i32.lt_u (local.get $offset) (i32.const 32))
      (then
        (call $store_fraction (global.get $first_hash) (local.get $offset) (f64.sqrt (f64.convert_i32_u (local.get $prime))))))
    (br_if $next (i32.lt_u (local.tee $offset (i32.add (local.get $offset) (i32.const 4))) (i32.const 256))))
  ;; "digest", as a global function that the engine answers by calling $host_call.
  (i64.store (local.tee $name (global.get $block)) (i64.const 0x747365676964))
  (drop
    (call $JS_SetPropertyStr
      (global.get $context)
      (call $JS_GetGlobalObject (global.get $context))
      (local.get $name)
      (i64.load (call $qjs_new_host_function (local.get $name) (i32.const 6) (i32.const 2))))))

(func $next_prime (param $number i32) (result i32)
  (local $divisor i32)
  (loop $candidates
    (local.set $number (i32.add (local.get $number) (i32.const 1)))
    (local.set $divisor (i32.const 1))
    (loop $divisors
      (br_if $divisors (i32.rem_u (local.get $number) (local.tee $divisor (i32.add (local.get $divisor) (i32.const 1))))))
    (br_if $candidates (i32.ne (local.get $divisor) (local.get $number))))
  (local.get $number))

(func $store_fraction (param $table i32) (param $offset i32) (param $root f64)
  (i64.store32 (i32.add (local.get $table) (local.get $offset)) (i64.trunc_f64_u (f64.mul (local.get $root) (f64.const 0x1p32)))))

(func $host_call (param $name i32) (param $name_size i32) (param $this i32) (param $count i32) (param $arguments i32) (result i32)
  (local $value i64)
  (local $keys_of i64)
  (local $result i64)
  (local $box i32)
  (local.set $value (i64.load (i32.load (local.get $arguments))))
  (local.set $keys_of (i64.load (i32.load offset=4 (local.get $arguments))))
  (memory.copy (global.get $hash) (global.get $first_hash) (i32.const 32))
  (global.set $absorbed (i32.const 0))
  (if (i64.eq (local.get $keys_of) (global.get $UNDEFINED))
    (then (drop (call $absorb_text (local.get $value) (i32.const 0))))
    (else (call $absorb_value (local.get $value) (local.get $keys_of))))
  (local.set $result (if (result i64) (global.get $exhausted) (then (global.get $UNDEFINED)) (else (call $finish))))
  (i64.store (global.get $scratch) (local.get $result))
  (local.set $box (call $qjs_dup_value (global.get $scratch)))
  (call $JS_FreeValue (global.get $context) (local.get $result))
  (local.get $box))

;; Canonical JSON

(func $absorb_value (param $value i64) (param $keys_of i64)
  (local $text i64)
  (if (call $has_tag (local.get $value) (global.get $OBJECT))
    (then
      (if (call $JS_IsArray (local.get $value))
        (then (call $absorb_list (local.get $value) (local.get $keys_of)))
        (else (call $absorb_object (local.get $value) (local.get $keys_of))))
      (return)))
  (if (call $absorb_text (local.get $value) (call $has_tag (local.get $value) (global.get $STRING))) (then (return)))
  (local.set $text (call $JS_JSONStringify (global.get $context) (local.get $value) (global.get $UNDEFINED) (global.get $UNDEFINED)))
  (drop (call $absorb_text (local.get $text) (i32.const 0)))
  (call $JS_FreeValue (global.get $context) (local.get $text)))

;; Hashes a scalar's text, in quotes if asked. False, with nothing hashed, if it might need an escape between them.
(func $absorb_text (param $value i64) (param $is_quoted i32) (result i32)
  (local $bytes i32)
  (local $end i32)
  (local $is_done i32)
  (local.set $bytes (call $JS_ToCStringLen2 (global.get $context) (global.get $scratch) (local.get $value) (i32.const 0)))
  (if (i32.eqz (local.get $bytes)) (then (return (i32.const 1))))
  (local.set $end (i32.add (local.get $bytes) (i32.load (global.get $scratch))))
  (local.set $is_done
    (if (result i32) (local.get $is_quoted) (then (call $is_bare (local.get $bytes) (local.get $end))) (else (i32.const 1))))
  (if (local.get $is_done)
    (then
      (if (local.get $is_quoted) (then (call $absorb_byte (i32.const 0x22))))
      (call $absorb_bytes (local.get $bytes) (local.get $end))
      (if (local.get $is_quoted) (then (call $absorb_byte (i32.const 0x22))))))
  (call $JS_FreeCString (global.get $context) (local.get $bytes))
  (local.get $is_done))

;; Whether there is no control character, quote or backslash, and no 0xed, with which a lone surrogate starts.
(func $is_bare (param $at i32) (param $end i32) (result i32)
  (local $byte i32)
  (block $stop
    (loop $next
      (br_if $stop (i32.lt_u (local.tee $byte (i32.load8_u (local.get $at))) (i32.const 0x20)))
      (br_if $stop (i32.eq (local.get $byte) (i32.const 0x22)))
      (br_if $stop (i32.eq (local.get $byte) (i32.const 0x5c)))
      (br_if $stop (i32.eq (local.get $byte) (i32.const 0xed)))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br $next)))
  ;; The text ends in a NUL.
  (i32.eq (local.get $at) (local.get $end)))

;; Whether a list has ended, as it has for any purpose once memory has run out.
(func $is_end (param $item i64) (result i32)
  (i32.or (i64.eq (local.get $item) (global.get $UNDEFINED)) (call $is_exception (local.get $item))))

(func $absorb_list (param $list i64) (param $keys_of i64)
  (local $index i32)
  (local $item i64)
  (call $absorb_byte (i32.const 0x5b))
  (loop $next
    (local.set $item (call $JS_GetPropertyUint32 (global.get $context) (local.get $list) (local.get $index)))
    (if (i32.eqz (call $is_end (local.get $item)))
      (then
        (if (local.get $index) (then (call $absorb_byte (i32.const 0x2c))))
        (call $absorb_value (local.get $item) (local.get $keys_of))
        (call $JS_FreeValue (global.get $context) (local.get $item))
        (local.set $index (i32.add (local.get $index) (i32.const 1)))
        (br $next))))
  (call $absorb_byte (i32.const 0x5d))
  (if (i32.ge_u (local.get $index) (i32.const 8))
    (then (drop (call $apply (local.get $keys_of) (call $JS_DupValue (global.get $context) (local.get $list)))))))

(func $absorb_object (param $object i64) (param $keys_of i64)
  (local $keys i64)
  (local $index i32)
  (local $key i64)
  (local $member i64)
  (local.set $keys (call $apply (local.get $keys_of) (call $JS_DupValue (global.get $context) (local.get $object))))
  (call $absorb_byte (i32.const 0x7b))
  (loop $next
    (local.set $key (call $JS_GetPropertyUint32 (global.get $context) (local.get $keys) (local.get $index)))
    (if (i32.eqz (call $is_end (local.get $key)))
      (then
        (if (local.get $index) (then (call $absorb_byte (i32.const 0x2c))))
        (call $absorb_value (local.get $key) (local.get $keys_of))
        (call $absorb_byte (i32.const 0x3a))
        ;; This frees the key.
        (local.set $member (call $JS_GetPropertyValue (global.get $context) (local.get $object) (local.get $key)))
        (call $absorb_value (local.get $member) (local.get $keys_of))
        (call $JS_FreeValue (global.get $context) (local.get $member))
        (local.set $index (i32.add (local.get $index) (i32.const 1)))
        (br $next))))
  (call $absorb_byte (i32.const 0x7d))
  (call $JS_FreeValue (global.get $context) (local.get $keys)))

;; SHA-256

(func $absorb_bytes (param $at i32) (param $end i32)
  (loop $next
    (if (i32.lt_u (local.get $at) (local.get $end))
      (then
        (call $absorb_byte (i32.load8_u (local.get $at)))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (br $next)))))

;; Words are big-endian, so a byte's place within its word is reversed.
(func $absorb_byte (param $byte i32)
  (i32.store8
    (i32.add (global.get $block) (i32.xor (i32.and (global.get $absorbed) (i32.const 63)) (i32.const 3)))
    (local.get $byte))
  (global.set $absorbed (i32.add (global.get $absorbed) (i32.const 1)))
  (if (i32.eqz (i32.and (global.get $absorbed) (i32.const 63))) (then (call $expand) (call $compress))))

;; Pads the message, and gives its hash as a string of hex digits.
(func $finish (result i64)
  (local $bits i64)
  (local $index i32)
  (local $digit i32)
  (local.set $bits (i64.shl (i64.extend_i32_u (global.get $absorbed)) (i64.const 3)))
  (call $absorb_byte (i32.const 0x80))
  (loop $pad
    (if (i32.ne (i32.and (global.get $absorbed) (i32.const 63)) (i32.const 56))
      (then (call $absorb_byte (i32.const 0)) (br $pad))))
  (loop $length
    (call $absorb_byte (i32.wrap_i64 (local.tee $bits (i64.rotl (local.get $bits) (i64.const 8)))))
    (br_if $length (i32.and (global.get $absorbed) (i32.const 63))))
  (loop $hex
    (local.set $digit
      (i32.load8_u (i32.add (global.get $hash) (i32.xor (i32.shr_u (local.get $index) (i32.const 1)) (i32.const 3)))))
    (local.set $digit
      (select
        (i32.and (local.get $digit) (i32.const 15))
        (i32.shr_u (local.get $digit) (i32.const 4))
        (i32.and (local.get $index) (i32.const 1))))
    (i32.store8
      (i32.add (global.get $block) (local.get $index))
      (i32.add (local.get $digit) (select (i32.const 0x30) (i32.const 0x57) (i32.lt_u (local.get $digit) (i32.const 10)))))
    (br_if $hex (i32.lt_u (local.tee $index (i32.add (local.get $index) (i32.const 1))) (i32.const 64))))
  (call $JS_NewStringLen (global.get $context) (global.get $block) (i32.const 64)))

;; Works out words 16 to 63. `$at` is the address of the word that lies 16 before.
(func $expand
  (local $at i32)
  (local $x i32)
  (local $y i32)
  (local.set $at (global.get $block))
  (loop $next
    (local.set $x (i32.load offset=4 (local.get $at)))
    (local.set $y (i32.load offset=56 (local.get $at)))
    (i32.store offset=64
      (local.get $at)
      (i32.add
        (i32.add (i32.load (local.get $at)) (i32.load offset=36 (local.get $at)))
        (i32.add
          (i32.xor
            (i32.xor (i32.rotr (local.get $x) (i32.const 7)) (i32.rotr (local.get $x) (i32.const 18)))
            (i32.shr_u (local.get $x) (i32.const 3)))
          (i32.xor
            (i32.xor (i32.rotr (local.get $y) (i32.const 17)) (i32.rotr (local.get $y) (i32.const 19)))
            (i32.shr_u (local.get $y) (i32.const 10))))))
    (local.set $at (i32.add (local.get $at) (i32.const 4)))
    (br_if $next (i32.lt_u (local.get $at) (i32.add (global.get $block) (i32.const 192))))))

;; The letters are the standard's.
(func $compress
  (local $a i32) (local $b i32) (local $c i32) (local $d i32) (local $e i32) (local $f i32) (local $g i32) (local $h i32)
  (local $t1 i32) (local $t2 i32) (local $offset i32)
  (local.set $a (i32.load (global.get $hash)))
  (local.set $b (i32.load offset=4 (global.get $hash)))
  (local.set $c (i32.load offset=8 (global.get $hash)))
  (local.set $d (i32.load offset=12 (global.get $hash)))
  (local.set $e (i32.load offset=16 (global.get $hash)))
  (local.set $f (i32.load offset=20 (global.get $hash)))
  (local.set $g (i32.load offset=24 (global.get $hash)))
  (local.set $h (i32.load offset=28 (global.get $hash)))
  (loop $round
    (local.set $t1
      (i32.add
        (i32.add
          (i32.add (local.get $h) (i32.load (i32.add (global.get $constants) (local.get $offset))))
          (i32.load (i32.add (global.get $block) (local.get $offset))))
        (i32.add
          (i32.xor
            (i32.xor (i32.rotr (local.get $e) (i32.const 6)) (i32.rotr (local.get $e) (i32.const 11)))
            (i32.rotr (local.get $e) (i32.const 25)))
          (i32.xor (local.get $g) (i32.and (local.get $e) (i32.xor (local.get $f) (local.get $g)))))))
    (local.set $t2
      (i32.add
        (i32.xor
          (i32.xor (i32.rotr (local.get $a) (i32.const 2)) (i32.rotr (local.get $a) (i32.const 13)))
          (i32.rotr (local.get $a) (i32.const 22)))
        (i32.or (i32.and (local.get $a) (local.get $b)) (i32.and (local.get $c) (i32.or (local.get $a) (local.get $b))))))
    (local.set $h (local.get $g))
    (local.set $g (local.get $f))
    (local.set $f (local.get $e))
    (local.set $e (i32.add (local.get $d) (local.get $t1)))
    (local.set $d (local.get $c))
    (local.set $c (local.get $b))
    (local.set $b (local.get $a))
    (local.set $a (i32.add (local.get $t1) (local.get $t2)))
    (br_if $round (i32.lt_u (local.tee $offset (i32.add (local.get $offset) (i32.const 4))) (i32.const 256))))
  (call $add_to_hash (i32.const 0) (local.get $a))
  (call $add_to_hash (i32.const 4) (local.get $b))
  (call $add_to_hash (i32.const 8) (local.get $c))
  (call $add_to_hash (i32.const 12) (local.get $d))
  (call $add_to_hash (i32.const 16) (local.get $e))
  (call $add_to_hash (i32.const 20) (local.get $f))
  (call $add_to_hash (i32.const 24) (local.get $g))
  (call $add_to_hash (i32.const 28) (local.get $h)))

(func $add_to_hash (param $offset i32) (param $word i32)
  (local.set $offset (i32.add (global.get $hash) (local.get $offset)))
  (i32.store (local.get $offset) (i32.add (i32.load (local.get $offset)) (local.get $word))))
