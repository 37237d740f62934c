;; What `parseStrict` refuses, found without its passes over the text, which an interpreter would make too slowly.

(global $is_parsing (mut i32) (i32.const 0))
(global $repeats_key (mut i32) (i32.const 0))

;; The JSON parser adds each member with this function.
(func $before_JS_DefinePropertyValue (param $context i32) (param $object i64) (param $key i32) (param i64 i32)
  (if (global.get $is_parsing)
    (then
      (if (call $JS_GetOwnProperty (local.get $context) (i32.const 0) (local.get $object) (local.get $key))
        (then (global.set $repeats_key (i32.const 1)))))))

;; The reply to the text between two addresses, with a NUL at the second.
(func $answer_text (param $at i32) (param $end i32) (result i64)
  (local $flaw i32)
  (local $request i64)
  ;; A byte order mark.
  (if (i32.eq (i32.and (i32.load (local.get $at)) (i32.const 0xffffff)) (i32.const 0xbfbbef))
    (then (local.set $at (i32.add (local.get $at) (i32.const 3)))))
  (local.set $flaw (call $find_flaw (local.get $at) (local.get $end)))
  (if (local.get $flaw) (then (return (call $served (local.get $flaw)))))
  (global.set $repeats_key (i32.const 0))
  (global.set $is_parsing (i32.const 1))
  (local.set $request
    (call $JS_ParseJSON (global.get $context) (local.get $at) (i32.sub (local.get $end) (local.get $at)) (local.get $end)))
  (global.set $is_parsing (i32.const 0))
  (if (call $is_exception (local.get $request))
    (then (return (call $apply_served (global.get $REFUSE_TEXT) (call $JS_GetException (global.get $context))))))
  (if (i32.eqz (global.get $repeats_key)) (then (return (call $apply (global.get $answer) (local.get $request)))))
  (call $JS_FreeValue (global.get $context) (local.get $request))
  (call $served (global.get $REPEATED_KEY)))

;; $TOO_DEEP, $INEXACT_NUMBER or 0.
(func $find_flaw (param $at i32) (param $end i32) (result i32)
  (local $byte i32)
  (local $depth i32)
  (local $start i32)
  (loop $next
    (if (i32.ge_u (local.get $at) (local.get $end)) (then (return (i32.const 0))))
    (local.set $byte (i32.load8_u (local.tee $start (local.get $at))))
    (local.set $at (i32.add (local.get $at) (i32.const 1)))
    ;; A quote.
    (if (i32.eq (local.get $byte) (i32.const 0x22))
      (then (local.set $at (call $skip_string (local.get $at) (local.get $end))) (br $next)))
    (if (call $is_digit (local.get $byte))
      (then
        (local.set $at (call $skip_exact_numeral (local.get $start)))
        (br_if $next (local.get $at))
        (return (global.get $INEXACT_NUMBER))))
    ;; A bracket differs from its brace only in this bit.
    (local.set $byte (i32.or (local.get $byte) (i32.const 0x20)))
    (local.set $depth (i32.add (local.get $depth) (i32.eq (local.get $byte) (i32.const 0x7b))))
    (local.set $depth (i32.sub (local.get $depth) (i32.eq (local.get $byte) (i32.const 0x7d))))
    ;; 256 levels, inside the request's own.
    (br_if $next (i32.le_s (local.get $depth) (i32.const 257))))
  (global.get $TOO_DEEP))

(func $skip_string (param $at i32) (param $end i32) (result i32)
  (local $byte i32)
  (loop $next
    (local.set $byte (i32.load8_u (local.get $at)))
    (local.set $at (i32.add (local.get $at) (i32.const 1)))
    (if (i32.eq (local.get $byte) (i32.const 0x22)) (then (return (local.get $at))))
    ;; A backslash takes the next byte with it.
    (if (i32.eq (local.get $byte) (i32.const 0x5c)) (then (local.set $at (i32.add (local.get $at) (i32.const 1)))))
    (br_if $next (i32.lt_u (local.get $at) (local.get $end))))
  (local.get $at))

(func $is_digit (param $byte i32) (result i32)
  (i32.lt_u (i32.sub (local.get $byte) (i32.const 0x30)) (i32.const 10)))

;; The address after a numeral, or 0 if a double cannot hold it. Any of 15 digits with no exponent can be held.
(func $skip_exact_numeral (param $start i32) (result i32)
  (local $at i32)
  (local $byte i32)
  (local $has_exponent i32)
  (local $is_exact i64)
  (local.set $at (local.get $start))
  (loop $next
    (local.set $byte (i32.load8_u (local.tee $at (i32.add (local.get $at) (i32.const 1)))))
    (br_if $next (call $is_digit (local.get $byte)))
    ;; `+`, `-` and `.`, and then `e` in either case.
    (br_if $next (i32.eq (local.get $byte) (i32.const 0x2b)))
    (br_if $next (i32.eq (local.get $byte) (i32.const 0x2d)))
    (br_if $next (i32.eq (local.get $byte) (i32.const 0x2e)))
    (if (i32.eq (i32.or (local.get $byte) (i32.const 0x20)) (i32.const 0x65))
      (then (local.set $has_exponent (i32.const 1)) (br $next))))
  (if (i32.and (i32.eqz (local.get $has_exponent)) (i32.lt_u (i32.sub (local.get $at) (local.get $start)) (i32.const 16)))
    (then (return (local.get $at))))
  (local.set $is_exact
    (call $apply_served
      (global.get $IS_EXACT)
      (call $JS_NewStringLen (global.get $context) (local.get $start) (i32.sub (local.get $at) (local.get $start)))))
  (select (local.get $at) (i32.const 0) (i64.eq (local.get $is_exact) (global.get $TRUE))))
