@"%~dp0..\command\node.exe" "%~dp0..\command\dist\main\reckoner.js" %*
