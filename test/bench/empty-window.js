// The floor for a launch: Electron with one window and next to nothing in it.
import { app, BrowserWindow } from 'electron';

app.setPath('userData', process.env.RECKONER_HOME);
void app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1360, height: 860 }).loadURL('data:text/html,<h1>Empty</h1>'));
