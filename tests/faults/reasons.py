"""What the report on each mistake must say."""

from dataclasses import dataclass


@dataclass
class Reason:
    program: str  # in this folder, and its argument
    cause: str | None
    words: tuple  # that the report holds
    quoted: str = ""  # from a source file, so only where the program has run
    module: str = "torch"


def mistake(program, cause, *words, **options):
    return Reason(f"mistakes/{program}", cause, words, **options)


def case(name, cause, *words, **options):
    return Reason(f"causes.py {name}", cause, words, **options)


INDEX, MODEL = "index-out-of-range", {"module": "transformers"}

REASONS = {
    "hf_token": mistake("hf_token.py", INDEX, "50,257 rows", quoted="self.wte(input_ids)", **MODEL),
    "trainer": mistake("trainer.py", INDEX, "128 rows", quoted="self.wpe(", **MODEL),
    "hf_label": mistake("hf_label.py", INDEX, "outside the 5 classes", **MODEL),
    "inductor": mistake("inductor.py", INDEX, "2 rows", "inductor.py:7", quoted="s.seg(seg)"),
    "bwd_triton": mistake(
        "bwd_triton.py", "int32-overflow", "2^31", "bwd_triton.py:23", "bwd_triton.py:28"
    ),
    "missing_mask": mistake(
        "missing_mask.py", "overrun", "past the end of `x`, a tensor of 48 MiB", "mask.py:11"
    ),
    "non_contiguous": mistake(
        "non_contiguous.py", "overrun", "`src`, a tensor of at most 512", "`n` is 268,435,456"
    ),
    "cupy_paged": mistake("cupy_kernel.py", "overrun", "argument 1", "= kv[p *", module="cupy"),
    "graph_freed": mistake("graph_freed.py", "use-after-free", "freed.py:4 ", "freed.py:13 "),
    "host_in_struct": mistake("host_in_struct.cu", "host-pointer", "`x` of argument 0 is host"),
    "stack_overflow": mistake("stack_overflow.cu", "stack-overflow", "cudaLimitStackSize"),
    "cublas_lda_large": mistake("cublas_lda_large.cu", "overrun", "given to cublasSgemm"),
    "cublas_lda_small": mistake("cublas_lda_small.cu", "invalid-parameter", "cublasSgemm", "`lda`"),
    "barrier_deadlock": mistake(
        "barrier_deadlock.cu", "barrier-mismatch", "deadlock.cu:7 ", "deadlock.cu:9 "
    ),
    "oom_leak": mistake("oom_leak.py", "leak", "oom_leak.py:8 in <module> grow", "only delay"),
    "oom_leak_cap": mistake("oom_leak.py cap", "leak", "oom_leak.py:8 in <module> grow"),
    "small_embedding": case("small_embedding", INDEX, "table of 7 rows"),
    "selected": case("selected", INDEX, "of size 1,234"),
    "added": case("added", INDEX, "of size 40"),
    "gathered": case("gathered", INDEX, "of size 10 that gather()"),
    "indexed": case("indexed", INDEX, "`tensor[indices]` is outside a dimension of size 6"),
    "indexed_unevenly": case("indexed_unevenly", INDEX, "`tensor[indices]` is outside its dim"),
    "assigned": case("assigned", INDEX, "at least -17 and below 17"),
    "one_hot": case("one_hot", INDEX, "of size 13"),
    "cached": case("cached", INDEX, "of size 48"),
    "segmented": case("segmented", INDEX, "outside the 21 classes"),
    "unreduced": case("unreduced", INDEX, "outside the 3 classes"),
    "raw_scores": case("raw_scores", None, "BCEWithLogitsLoss"),
    "sampled": case("sampled", "not-finite", "to sample from hold a NaN"),
    "compiled_dynamic": case("compiled_dynamic", INDEX, "of size 37", quoted="doubled[index]"),
    "too_large": case("too_large", "request-too-large", "447 GiB"),
    "fragmented": case("fragmented", "fragmentation", "expandable_segments"),
    "deep_model": case("deep_model", "memory-limit", "set_per_process_memory_fraction"),
    "shared_gpu": case("shared_gpu", "held-by-others", "nvidia-smi"),
    "jax_too_large": case("jax_too_large", "request-too-large", "37.25 GiB", module="jax"),
    "jax_full": case("jax_full", "memory-limit", "XLA_PYTHON_CLIENT_MEM_FRACTION", module="jax"),
}
