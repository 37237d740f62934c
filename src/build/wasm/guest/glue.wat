;; The ABI, on top of QuickJS. ../link.ts copies this into the engine and keeps only the `shield_` exports.
;; A JavaScript value is an i64 whose upper half is its tag; the `qjs_` functions pass pointers to values.

(import "quickjs" "_initialize" (func $_initialize))
(import "quickjs" "malloc" (func $malloc (param i32) (result i32)))
(import "quickjs" "calloc" (func $calloc (param i32 i32) (result i32)))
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
(import "link" "bytecode_size" (global $bytecode_size i32))

;; These two stand for the engine's memory and the policy's code.
(memory $0 1)
(data $bytecode "")

(global $context (mut i32) (i32.const 0))
;; Eight bytes, for an argument or a length.
(global $scratch (mut i32) (i32.const 0))
;; What `serve` in serve.ts returned.
(global $answer (mut i64) (i64.const 0))
(global $refuse_text (mut i64) (i64.const 0))
(global $out_of_memory (mut i64) (i64.const 0))
(global $out_of_stack (mut i64) (i64.const 0))
;; One of those last two replies once this call has run out, whether or not JavaScript caught the error.
(global $exhausted (mut i64) (i64.const 0))

(func $start
  (local $code i32)
  (local $server i64)
  (call $_initialize)
  ;; Every built-in but `eval`.
  (if (call $qjs_init2 (i32.const -3)) (then (unreachable)))
  (call $qjs_set_max_stack_size (i32.const 262144))
  (global.set $context (call $qjs_get_context_ptr))
  (global.set $scratch (call $malloc (i32.const 8)))
  (local.set $code (call $malloc (global.get $bytecode_size)))
  (memory.init $bytecode (local.get $code) (i32.const 0) (global.get $bytecode_size))
  (local.set $server (i64.load (call $qjs_eval_bytecode (local.get $code) (global.get $bytecode_size))))
  (if (call $is_exception (local.get $server)) (then (unreachable)))
  (call $free (local.get $code))
  (global.set $answer (call $JS_GetPropertyUint32 (global.get $context) (local.get $server) (i32.const 0)))
  (global.set $refuse_text (call $JS_GetPropertyUint32 (global.get $context) (local.get $server) (i32.const 1)))
  (global.set $out_of_memory (call $JS_GetPropertyUint32 (global.get $context) (local.get $server) (i32.const 2)))
  (global.set $out_of_stack (call $JS_GetPropertyUint32 (global.get $context) (local.get $server) (i32.const 3))))

(func $shield_alloc (param $size i32) (result i32)
  (if (i32.lt_s (local.get $size) (i32.const 0)) (then (return (i32.const 0))))
  ;; One more, for the NUL that the JSON parser stops at.
  (call $malloc (i32.add (local.get $size) (i32.const 1))))

(func $shield_free (param $pointer i32)
  (call $free (local.get $pointer)))

(func $shield_call (param $request i32) (param $size i32) (result i32)
  (local $end i32)
  (local $value i64)
  (local $reply i32)
  (global.set $exhausted (i64.const 0))
  ;; A host that missed a failed allocation has written over the stack.
  (if (i32.eqz (local.get $request)) (then (unreachable)))
  (local.set $end (i32.add (local.get $request) (local.get $size)))
  (i32.store8 (local.get $end) (i32.const 0))
  (local.set $value (call $JS_ParseJSON (global.get $context) (local.get $request) (local.get $size) (local.get $end)))
  (local.set $value
    (if (result i64) (call $is_exception (local.get $value))
      (then (call $apply (global.get $refuse_text) (call $JS_GetException (global.get $context))))
      (else (call $apply (global.get $answer) (local.get $value)))))
  (if (i32.eqz (call $is_exception (local.get $value)))
    (then
      (local.set $reply (call $copy_out (local.get $value)))
      (call $JS_FreeValue (global.get $context) (local.get $value))))
  (if (i32.and (i32.ne (local.get $reply) (i32.const 0)) (i64.eqz (global.get $exhausted)))
    (then (return (local.get $reply))))
  (call $free (local.get $reply))
  (call $refuse))

(func $refuse (result i32)
  (local $reply i32)
  (call $JS_FreeValue (global.get $context) (call $JS_GetException (global.get $context)))
  (call $qjs_run_gc)
  (if (i64.eqz (global.get $exhausted)) (then (global.set $exhausted (global.get $out_of_memory))))
  (local.set $reply (call $copy_out (global.get $exhausted)))
  (if (i32.eqz (local.get $reply)) (then (unreachable)))
  (local.get $reply))

(func $is_exception (param $value i64) (result i32)
  (i64.eq (i64.shr_u (local.get $value) (i64.const 32)) (i64.const 6)))

;; Calls a JavaScript function, and frees its argument.
(func $apply (param $function i64) (param $argument i64) (result i64)
  (local $result i64)
  (i64.store (global.get $scratch) (local.get $argument))
  (local.set $result
    (call $JS_Call (global.get $context) (local.get $function) (local.get $function) (i32.const 1) (global.get $scratch)))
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
  (if (i64.eqz (global.get $exhausted)) (then (global.set $exhausted (global.get $out_of_memory)))))

(func $before_JS_ThrowRangeError (param $context i32) (param $message i32) (param $arguments i32)
  ;; "Maximum ", which begins "Maximum call stack size exceeded".
  (if (i64.eq (i64.load (local.get $message)) (i64.const 0x206d756d6978614d))
    (then (global.set $exhausted (global.get $out_of_stack)))))

;; The rest take the place of the engine's imports. Any other import traps.

;; Time stands still, in UTC.
(func $clock_time_get (param $clock i32) (param $precision i64) (param $time i32) (result i32)
  (i64.store (local.get $time) (i64.const 0))
  (i32.const 0))

(func $host_get_timezone_offset (param i32 i32) (result i32)
  (i32.const 0))

(func $random_get (param $buffer i32) (param $size i32) (result i32)
  (memory.fill (local.get $buffer) (i32.const 0) (local.get $size))
  (i32.const 0))
