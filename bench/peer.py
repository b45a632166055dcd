"""Pipecat with its default turn-taking, behind enough of Pipeup's socket for `pace.py` to talk to it.

It runs in an environment of its own, and takes its settings as JSON on standard input.
"""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames.frames import InputAudioRawFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner
from websockets.asyncio.server import broadcast, serve

SYSTEM = "You are a friendly companion. You talk out loud, so answer in one or two short, plain sentences."
RATE = 16_000
clients: set[Any] = set()


class Microphone(BaseInputTransport):  # type: ignore[misc]
    async def start(self, frame: Any) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)


class Speaker(BaseOutputTransport):  # type: ignore[misc]
    async def start(self, frame: Any) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame: Any) -> bool:
        broadcast(clients, json.dumps({"type": "sound"}))
        await asyncio.sleep(len(frame.audio) / 2 / frame.sample_rate)
        return True


async def main(given: dict[str, str]) -> None:
    params = TransportParams(audio_in_enabled=True, audio_out_enabled=True)
    microphone, voice = Microphone(params), Path(given["voice"])
    user, assistant = LLMContextAggregatorPair(
        LLMContext([{"role": "system", "content": SYSTEM}]),
        user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer()),
    )
    stages = [
        microphone,
        WhisperSTTService(compute_type="int8", settings=WhisperSTTService.Settings(model=given["whisper"])),
        user,
        OpenAILLMService(
            base_url=given["url"],
            api_key=given["key"],
            settings=OpenAILLMService.Settings(model="local", temperature=0.6, max_tokens=200),
        ),
        PiperTTSService(download_dir=voice.parent, settings=PiperTTSService.Settings(voice=voice.stem)),
        Speaker(params),
        assistant,
    ]
    rates = PipelineParams(audio_in_sample_rate=RATE, audio_out_sample_rate=22_050)
    runner = WorkerRunner()
    await runner.add_workers(PipelineWorker(Pipeline(stages), params=rates, idle_timeout_secs=None))

    async def talk(socket: Any) -> None:
        clients.add(socket)
        async for message in socket:
            if isinstance(message, bytes):
                await microphone.push_audio_frame(InputAudioRawFrame(message, RATE, 1))

    async with serve(talk, "127.0.0.1", 0) as server:
        running = asyncio.create_task(runner.run())
        await asyncio.sleep(3)
        print(f"Ready: http://127.0.0.1:{next(iter(server.sockets)).getsockname()[1]}/", flush=True)
        await running


if __name__ == "__main__":
    asyncio.run(main(json.loads(sys.stdin.readline())))
