@echo off
rem Sets up .venv if needed and runs pipeup with these arguments.
setlocal
if not defined PYTHON (where /q py && (set PYTHON=py) || (set PYTHON=python))
"%PYTHON%" "%~dp0launch.py" pipeup %*
