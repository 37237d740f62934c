;; The ABI, on top of QuickJS. ../link.ts copies this file and those beside it into the engine, and keeps
;; only the `shield_` exports.
;; A JavaScript value is an i64 whose upper half is its tag; the `qjs_` functions pass pointers to values.

(import "quickjs" "_initialize" (func $_initialize))
(import "quickjs" "malloc" (func $malloc (param i32) (result i32)))
(import "quickjs" "free" (func $free (param i32)))
(import "quickjs" "qjs_init2" (func $qjs_init2 (param i32) (result i32)))
(import "quickjs" "qjs_get_context_ptr" (func $qjs_get_context_ptr (result i32)))
(import "quickjs" "qjs_set_max_stack_size" (func $qjs_set_max_stack_size (param i32)))
(import "quickjs" "qjs_eval_bytecode" (func $qjs_eval_bytecode (param i32 i32) (result i32)))
(import "quickjs" "qjs_run_gc" (func $qjs_run_gc))
(import "quickjs" "JS_GetPropertyUint32" (func $JS_GetPropertyUint32 (param i32 i64 i32) (result i64)))
(import "quickjs" "JS_GetException" (func $JS_GetException (param i32) (result i64)))
(import "quickjs" "JS_ParseJSON" (func $JS_ParseJSON (param i32 i32 i32 i32) (result i64)))
(import "quickjs" "JS_Call" (func $JS_Call (param i32 i64 i64 i32 i32) (result i64)))
(import "quickjs" "JS_FreeValue" (func $JS_FreeValue (param i32 i64)))
(import "quickjs" "JS_ToCStringLen2" (func $JS_ToCStringLen2 (param i32 i32 i64 i32) (result i32)))
(import "quickjs" "JS_FreeCString" (func $JS_FreeCString (param i32 i32)))
(import "quickjs" "JS_DupValue" (func $JS_DupValue (param i32 i64) (result i64)))
(import "quickjs" "JS_NewStringLen" (func $JS_NewStringLen (param i32 i32 i32) (result i64)))
(import "quickjs" "JS_IsArray" (func $JS_IsArray (param i64) (result i32)))
(import "quickjs" "JS_GetOwnProperty" (func $JS_GetOwnProperty (param i32 i32 i64 i32) (result i32)))
(import "quickjs" "JS_GetPropertyValue" (func $JS_GetPropertyValue (param i32 i64 i64) (result i64)))
(import "quickjs" "JS_GetGlobalObject" (func $JS_GetGlobalObject (param i32) (result i64)))
(import "quickjs" "JS_SetPropertyStr" (func $JS_SetPropertyStr (param i32 i64 i32 i64) (result i32)))
(import "quickjs" "JS_JSONStringify" (func $JS_JSONStringify (param i32 i64 i64 i64) (result i64)))
(import "quickjs" "qjs_new_host_function" (func $qjs_new_host_function (param i32 i32 i32) (result i32)))
(import "quickjs" "qjs_dup_value" (func $qjs_dup_value (param i32) (result i32)))
(import "quickjs" "cbrt" (func $cbrt (param f64) (result f64)))
(import "link" "bytecode_size" (global $bytecode_size i32))

;; These two stand for the engine's memory and the policy's code.
(memory $0 1)
(data $bytecode "")

(global $context (mut i32) (i32.const 0))
;; Eight bytes, for a value or a length.
(global $scratch (mut i32) (i32.const 0))
;; Room for the arguments of two calls, one inside the other.
(global $next_slot (mut i32) (i32.const 0))
;; The list that `serve` in serve.ts gave, its first item, and the positions of the others.
(global $server (mut i64) (i64.const 0))
(global $answer (mut i64) (i64.const 0))
(global $REFUSE_TEXT i32 (i32.const 1))
(global $IS_EXACT i32 (i32.const 2))
(global $AFTER_RUNNING_OUT i32 (i32.const 3))
(global $OUT_OF_MEMORY i32 (i32.const 4))
(global $OUT_OF_STACK i32 (i32.const 5))
(global $TOO_DEEP i32 (i32.const 6))
(global $INEXACT_NUMBER i32 (i32.const 7))
(global $REPEATED_KEY i32 (i32.const 8))
;; $OUT_OF_MEMORY or $OUT_OF_STACK once this call has run out, whether or not JavaScript caught the error.
(global $exhausted (mut i32) (i32.const 0))

;; The engine's tags, and two of its values.
(global $STRING i32 (i32.const -7))
(global $OBJECT i32 (i32.const -1))
(global $EXCEPTION i32 (i32.const 6))
(global $TRUE i64 (i64.const 0x100000001))
(global $UNDEFINED i64 (i64.const 0x300000000))

(func $start
  (local $code i32)
  (call $_initialize)
  ;; Every built-in but `eval`.
  (if (call $qjs_init2 (i32.const -3)) (then (unreachable)))
  (call $qjs_set_max_stack_size (i32.const 262144))
  (global.set $context (call $qjs_get_context_ptr))
  (global.set $scratch (call $malloc (i32.const 8)))
  (global.set $next_slot (call $malloc (i32.const 16)))
  (call $start_digest)
  (local.set $code (call $malloc (global.get $bytecode_size)))
  (memory.init $bytecode (local.get $code) (i32.const 0) (global.get $bytecode_size))
  (global.set $server (i64.load (call $qjs_eval_bytecode (local.get $code) (global.get $bytecode_size))))
  (if (call $is_exception (global.get $server)) (then (unreachable)))
  (call $free (local.get $code))
  (global.set $answer (call $served (i32.const 0))))

(func $shield_alloc (param $size i32) (result i32)
  (if (i32.lt_s (local.get $size) (i32.const 0)) (then (return (i32.const 0))))
  ;; With room for the NUL that the JSON parser stops at.
  (call $malloc (i32.add (local.get $size) (i32.const 4))))

(func $shield_free (param $pointer i32)
  (call $free (local.get $pointer)))

(func $shield_call (param $request i32) (param $size i32) (result i32)
  (local $end i32)
  (local $value i64)
  (local $reply i32)
  (global.set $exhausted (i32.const 0))
  ;; A host that missed a failed allocation has written over the stack.
  (if (i32.eqz (local.get $request)) (then (unreachable)))
  (local.set $end (i32.add (local.get $request) (local.get $size)))
  (i32.store8 (local.get $end) (i32.const 0))
  (local.set $value (call $answer_text (local.get $request) (local.get $end)))
  (if (i32.eqz (call $is_exception (local.get $value)))
    (then
      (local.set $reply (call $copy_out (local.get $value)))
      (call $JS_FreeValue (global.get $context) (local.get $value))))
  (if (i32.and (i32.ne (local.get $reply) (i32.const 0)) (i32.eqz (global.get $exhausted)))
    (then (return (local.get $reply))))
  (call $free (local.get $reply))
  (call $refuse))

(func $refuse (result i32)
  (local $text i64)
  (local $reply i32)
  (call $JS_FreeValue (global.get $context) (call $JS_GetException (global.get $context)))
  (drop (call $apply_served (global.get $AFTER_RUNNING_OUT) (global.get $UNDEFINED)))
  (call $qjs_run_gc)
  (if (i32.eqz (global.get $exhausted)) (then (global.set $exhausted (global.get $OUT_OF_MEMORY))))
  (local.set $text (call $served (global.get $exhausted)))
  (local.set $reply (call $copy_out (local.get $text)))
  (call $JS_FreeValue (global.get $context) (local.get $text))
  (if (i32.eqz (local.get $reply)) (then (unreachable)))
  (local.get $reply))

(func $has_tag (param $value i64) (param $tag i32) (result i32)
  (i32.eq (i32.wrap_i64 (i64.shr_u (local.get $value) (i64.const 32))) (local.get $tag)))

(func $is_exception (param $value i64) (result i32)
  (call $has_tag (local.get $value) (global.get $EXCEPTION)))

;; One of the things that `serve` gave, for the caller to free.
(func $served (param $position i32) (result i64)
  (call $JS_GetPropertyUint32 (global.get $context) (global.get $server) (local.get $position)))

(func $apply_served (param $position i32) (param $argument i64) (result i64)
  (local $function i64)
  (local.set $function (call $served (local.get $position)))
  ;; The list still holds it.
  (call $JS_FreeValue (global.get $context) (local.get $function))
  (call $apply (local.get $function) (local.get $argument)))

;; Calls a JavaScript function, and frees its argument.
(func $apply (param $function i64) (param $argument i64) (result i64)
  (local $result i64)
  (local $slot i32)
  ;; The callee reads its argument in place, and may come back here through `digest`.
  (i64.store (local.tee $slot (global.get $next_slot)) (local.get $argument))
  (global.set $next_slot (i32.add (local.get $slot) (i32.const 8)))
  (local.set $result
    (call $JS_Call (global.get $context) (local.get $function) (local.get $function) (i32.const 1) (local.get $slot)))
  (global.set $next_slot (local.get $slot))
  (call $JS_FreeValue (global.get $context) (local.get $argument))
  (local.get $result))

;; A new buffer with the string's length and then its UTF-8, or 0 if there is no room.
(func $copy_out (param $string i64) (result i32)
  (local $bytes i32)
  (local $size i32)
  (local $buffer i32)
  (local.set $bytes (call $JS_ToCStringLen2 (global.get $context) (global.get $scratch) (local.get $string) (i32.const 0)))
  (if (i32.eqz (local.get $bytes)) (then (return (i32.const 0))))
  (local.set $size (i32.load (global.get $scratch)))
  (local.set $buffer (call $malloc (i32.add (local.get $size) (i32.const 4))))
  (if (local.get $buffer)
    (then
      (i32.store (local.get $buffer) (local.get $size))
      (memory.copy (i32.add (local.get $buffer) (i32.const 4)) (local.get $bytes) (local.get $size))))
  (call $JS_FreeCString (global.get $context) (local.get $bytes))
  (local.get $buffer))

;; A `before_` function runs at the start of the engine's function of that name. The engine's internal errors are
;; all about memory.
(func $before_JS_ThrowInternalError (param $context i32) (param $message i32) (param $arguments i32)
  (if (i32.eqz (global.get $exhausted)) (then (global.set $exhausted (global.get $OUT_OF_MEMORY)))))

(func $before_JS_ThrowRangeError (param $context i32) (param $message i32) (param $arguments i32)
  ;; "Maximum ", which begins "Maximum call stack size exceeded".
  (if (i64.eq (i64.load (local.get $message)) (i64.const 0x206d756d6978614d))
    (then (global.set $exhausted (global.get $OUT_OF_STACK)))))

;; A pattern that there is no room to compile is reported as "%s" and "out of memory".
(func $before_JS_ThrowSyntaxError (param $context i32) (param $message i32) (param $arguments i32)
  (if (i32.ne (i32.load16_u (local.get $message)) (i32.const 0x7325)) (then (return)))
  (if (i64.eq (i64.load (i32.load (local.get $arguments))) (i64.const 0x6d20666f2074756f))
    (then (global.set $exhausted (global.get $OUT_OF_MEMORY)))))

;; The rest, and $host_call, take the place of the engine's imports. Any other import traps.

;; Time stands still, in UTC.
(func $clock_time_get (param $clock i32) (param $precision i64) (param $time i32) (result i32)
  (i64.store (local.get $time) (i64.const 0))
  (i32.const 0))

(func $host_get_timezone_offset (param i32 i32) (result i32)
  (i32.const 0))

(func $random_get (param $buffer i32) (param $size i32) (result i32)
  (memory.fill (local.get $buffer) (i32.const 0) (local.get $size))
  (i32.const 0))
