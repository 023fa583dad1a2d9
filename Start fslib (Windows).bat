@echo off
rem Double-click to open fslib. The first time, this fetches uv, and uv fetches Python and the packages.
setlocal
title fslib
pushd "%~dp0"

set "PROBLEM=Unzip the whole folder first: right-click the zip, choose Extract All, and start this from there."
if not exist run.py goto stop

set "UV_UNMANAGED_INSTALL=%CD%\.uv"
set "PATH=%CD%\.uv;%PATH%"
uv --version >nul 2>nul
if not errorlevel 1 goto have_uv
echo Fetching uv, the program that installs Python.
powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
set "PROBLEM=uv could not be fetched. Check the connection. A hospital may block it: ask your IT staff to install uv."
uv --version >nul 2>nul
if errorlevel 1 goto stop

:have_uv
rem Trust the certificates that this computer trusts, which a hospital's proxy needs.
set "UV_SYSTEM_CERTS=1"
set "RUN=uv run --no-project --isolated --python cpython-3.11-windows-x86_64-none python"

set "PROBLEM=Python could not be downloaded. Check the connection, and try again."
%RUN% --version >nul
if not %errorlevel%==0 goto stop

set "PROBLEM=fslib is not ready. The reason is just above."
%RUN% run.py prepare
if not %errorlevel%==0 goto stop

echo Opening fslib in your browser. Leave this window open while you work.
set "PROBLEM=fslib has stopped. Your studies are saved."
%RUN% run.py %*
if not %errorlevel%==0 goto stop
exit /b 0

:stop
echo.
echo %PROBLEM%
echo.
pause
exit /b 1
