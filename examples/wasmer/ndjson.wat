;; A WASI program that passes each line of standard input to a policy, and prints each reply as a line.
;; docs/wasm.md shows how to join it to a built module and run it.
(module
  (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (import "policy" "memory" (memory 1))
  (import "policy" "shield_alloc" (func $alloc (param i32) (result i32)))
  (import "policy" "shield_call" (func $call (param i32 i32) (result i32)))
  (import "policy" "shield_free" (func $free (param i32)))

  ;; The longest line, with its line break. A longer one traps.
  (global $capacity i32 (i32.const 1048576))
  ;; WASI's description of a buffer (address, size), and then the count of bytes that it moved.
  (global $io (mut i32) (i32.const 0))

  (func (export "_start")
    (local $buffer i32) (local $line i32) (local $at i32) (local $end i32) (local $count i32)
    (global.set $io (call $alloc (i32.const 12)))
    (local.set $end (local.tee $buffer (call $alloc (global.get $capacity))))
    (loop $chunks
      (local.set $line (local.get $buffer))
      (local.set $at (local.get $end))
      (local.set $count
        (call $read (local.get $end) (i32.sub (i32.add (local.get $buffer) (global.get $capacity)) (local.get $end))))
      (local.set $end (i32.add (local.get $end) (local.get $count)))
      (loop $bytes
        (if (i32.lt_u (local.get $at) (local.get $end))
          (then
            (if (i32.eq (i32.load8_u (local.get $at)) (i32.const 10))
              (then
                (call $answer (local.get $line) (i32.sub (local.get $at) (local.get $line)))
                (local.set $line (i32.add (local.get $at) (i32.const 1)))))
            (local.set $at (i32.add (local.get $at) (i32.const 1)))
            (br $bytes))))
      ;; Keep the unfinished line for the next read.
      (memory.copy (local.get $buffer) (local.get $line) (i32.sub (local.get $end) (local.get $line)))
      (local.set $end (i32.add (local.get $buffer) (i32.sub (local.get $end) (local.get $line))))
      (br_if $chunks (local.get $count)))
    (call $answer (local.get $buffer) (i32.sub (local.get $end) (local.get $buffer))))

  (func $answer (param $line i32) (param $size i32)
    (local $request i32) (local $reply i32)
    (if (i32.eqz (local.get $size)) (then (return)))
    (local.set $request (call $alloc (local.get $size)))
    (if (i32.eqz (local.get $request)) (then (unreachable)))
    (memory.copy (local.get $request) (local.get $line) (local.get $size))
    (local.set $reply (call $call (local.get $request) (local.get $size)))
    (call $write (i32.add (local.get $reply) (i32.const 4)) (i32.load (local.get $reply)))
    (i32.store8 (local.get $reply) (i32.const 10))
    (call $write (local.get $reply) (i32.const 1))
    (call $free (local.get $request))
    (call $free (local.get $reply)))

  (func $read (param $to i32) (param $room i32) (result i32)
    (if (i32.eqz (local.get $room)) (then (unreachable)))
    (i32.store (global.get $io) (local.get $to))
    (i32.store offset=4 (global.get $io) (local.get $room))
    (if (call $fd_read (i32.const 0) (global.get $io) (i32.const 1) (i32.add (global.get $io) (i32.const 8)))
      (then (unreachable)))
    (i32.load offset=8 (global.get $io)))

  (func $write (param $from i32) (param $size i32)
    (loop $rest
      (i32.store (global.get $io) (local.get $from))
      (i32.store offset=4 (global.get $io) (local.get $size))
      (if (call $fd_write (i32.const 1) (global.get $io) (i32.const 1) (i32.add (global.get $io) (i32.const 8)))
        (then (unreachable)))
      (local.set $from (i32.add (local.get $from) (i32.load offset=8 (global.get $io))))
      (br_if $rest (local.tee $size (i32.sub (local.get $size) (i32.load offset=8 (global.get $io))))))))
