@echo off
rem Sets up .venv if needed and runs the tests. Arguments go to pytest.
setlocal
if not defined PYTHON (where /q py && (set PYTHON=py) || (set PYTHON=python))
cd /d "%~dp0.."
"%PYTHON%" scripts\launch.py pytest %*
