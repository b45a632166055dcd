"""The embedded runner's process: llama.cpp's server, for as long as standard input stays open.

It reads one line of JSON settings, and prints `ready URL` once the model is loaded. It is run as a
file and imports nothing from the project.
"""

import json
import os
import sys
import threading
from typing import Any

NICENESS = 2  # hearing and the voice go first; any lower, and a busy program would starve the model
SPINS = 300  # before a waiting thread sleeps; more gain nothing, and waste a core that the threads must share
SLOTS = 2  # one for the conversation, and one for every other call
BATCH_TOKENS_PER_THREAD = 2  # a cancel waits for the batch in hand, and a CPU gains little from more


def _serve(settings: dict[str, Any]) -> object:
    import xllamacpp  # after the priority is lowered, because threads inherit it

    params = xllamacpp.CommonParams()
    params.model.path = settings["path"]
    params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(path) for path in settings["adapters"]]
    params.hostnames = ["127.0.0.1"]
    params.port = settings["port"]
    params.api_keys = [settings["key"]]
    params.cors_origins = ""
    params.cors_credentials = False
    params.ui = False
    params.endpoint_slots = False
    params.offline = True
    params.verbosity = 1  # errors only
    params.n_threads_http = 4
    params.n_ctx = SLOTS * settings["context"]
    params.n_parallel = SLOTS
    params.kv_unified = False  # or each slot would pay to attend over the other's tokens
    params.cache_ram_mib = 0  # the default is 8 GB, and slots.py keeps on disk what is worth keeping
    params.cache_idle_slots = False
    params.slot_save_path = settings["prefixes"]
    params.n_cache_reuse = 64  # tokens: when old turns are dropped, the rest are shifted and not read again
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE  # mapped and repacked is twice the size
    params.fit_params = False
    if not any(device["type"].name.endswith("GPU") for device in xllamacpp.get_device_info()):
        params.n_batch = params.n_ubatch = BATCH_TOKENS_PER_THREAD * settings["threads"]
        # On a CPU, flash attention writes a fifth slower once the prompt is a few hundred tokens long.
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        # Attending over the long menu is half of the work of reading, and eight-bit keys nearly halve that.
        if settings["small_keys"]:
            params.cache_type_k = xllamacpp.ggml_type.GGML_TYPE_Q8_0
    for cpu in (params.cpuparams, params.cpuparams_batch):
        cpu.n_threads = settings["threads"]
        cpu.poll = 0
    return xllamacpp.Server(params)


def _leave_with_parent() -> None:
    sys.stdin.read()  # the system closes the pipe however the parent ends
    os._exit(0)


def _main() -> None:
    settings = json.loads(sys.stdin.readline())
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", str(SPINS))
    if sys.platform != "win32":
        os.nice(NICENESS)
    watch = threading.Thread(target=_leave_with_parent, daemon=True)
    watch.start()
    server: Any = _serve(settings)
    print(f"\nready {server.listening_address}", flush=True)
    watch.join()


if __name__ == "__main__":
    _main()
