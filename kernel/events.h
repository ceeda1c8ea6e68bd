/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The tracepoints. Each is a patched-out jump until someone listens. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM anycall

#if !defined(ANYCALL_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define ANYCALL_EVENTS_H

#include <linux/tracepoint.h>

TRACE_EVENT(anycall_run_start,
	TP_PROTO(const char *program, u64 window, u32 size),
	TP_ARGS(program, window, size),
	TP_STRUCT__entry(
		__field(u64, window)
		__field(u32, size)
		__string(program, program)
	),
	TP_fast_assign(
		__entry->window = window;
		__entry->size = size;
		ANYCALL_ASSIGN_STR(program, program);
	),
	TP_printk("%s window=0x%llx size=%u", __get_str(program),
		  __entry->window, __entry->size)
);

TRACE_EVENT(anycall_run_end,
	TP_PROTO(const char *program, int result, u64 kernel_calls),
	TP_ARGS(program, result, kernel_calls),
	TP_STRUCT__entry(
		__field(u64, kernel_calls)
		__field(int, result)
		__string(program, program)
	),
	TP_fast_assign(
		__entry->kernel_calls = kernel_calls;
		__entry->result = result;
		ANYCALL_ASSIGN_STR(program, program);
	),
	TP_printk("%s result=%d kernel_calls=%llu", __get_str(program),
		  __entry->result, __entry->kernel_calls)
);

TRACE_EVENT(anycall_call_enter,
	TP_PROTO(unsigned int call, const u64 *args),
	TP_ARGS(call, args),
	TP_STRUCT__entry(
		__array(u64, args, 5)
		__field(u32, call)
		__string(name, anycall_signatures[call].name)
	),
	TP_fast_assign(
		memcpy(__entry->args, args, sizeof(__entry->args));
		__entry->call = call;
		ANYCALL_ASSIGN_STR(name, anycall_signatures[call].name);
	),
	TP_printk("%s(%llx, %llx, %llx, %llx, %llx)", __get_str(name),
		  __entry->args[0], __entry->args[1], __entry->args[2],
		  __entry->args[3], __entry->args[4])
);

/* TEXT and TEXT2 are the call's strings, and BYTES the start of its buffer. */
TRACE_EVENT(anycall_call_exit,
	TP_PROTO(unsigned int call, const u64 *args, long result,
		 const char *text, const char *text2, const u8 *bytes, u32 size),
	TP_ARGS(call, args, result, text, text2, bytes, size),
	TP_STRUCT__entry(
		__array(u64, args, 5)
		__field(long, result)
		__field(u32, call)
		__string(name, anycall_signatures[call].name)
		__string(text, text)
		__string(text2, text2)
		__dynamic_array(u8, bytes, size)
	),
	TP_fast_assign(
		memcpy(__entry->args, args, sizeof(__entry->args));
		__entry->result = result;
		__entry->call = call;
		ANYCALL_ASSIGN_STR(name, anycall_signatures[call].name);
		ANYCALL_ASSIGN_STR(text, text);
		ANYCALL_ASSIGN_STR(text2, text2);
		memcpy(__get_dynamic_array(bytes), bytes, size);
	),
	TP_printk("%s result=%ld text=%s text2=%s", __get_str(name),
		  __entry->result, __get_str(text), __get_str(text2))
);

TRACE_DEFINE_ENUM(ANYCALL_REFUSED_BUDGET);
TRACE_DEFINE_ENUM(ANYCALL_REFUSED_CALL);
TRACE_DEFINE_ENUM(ANYCALL_REFUSED_PIN);
TRACE_DEFINE_ENUM(ANYCALL_REFUSED_SANDBOX);
TRACE_DEFINE_ENUM(ANYCALL_REFUSED_USER);

TRACE_EVENT(anycall_refusal,
	TP_PROTO(const char *program, unsigned int reason),
	TP_ARGS(program, reason),
	TP_STRUCT__entry(
		__field(u32, reason)
		__string(program, program)
	),
	TP_fast_assign(
		__entry->reason = reason;
		ANYCALL_ASSIGN_STR(program, program);
	),
	TP_printk("%s reason=%s", __get_str(program),
		  __print_symbolic(__entry->reason,
				   { ANYCALL_REFUSED_BUDGET, "budget" },
				   { ANYCALL_REFUSED_CALL, "call" },
				   { ANYCALL_REFUSED_PIN, "pin" },
				   { ANYCALL_REFUSED_SANDBOX, "sandbox" },
				   { ANYCALL_REFUSED_USER, "user" }))
);

#endif /* ANYCALL_EVENTS_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE events
#include <trace/define_trace.h>
