import { app, protocol, session, shell } from 'electron';
import { isWebLink } from '../../shared/model/links.ts';
import { isOwnPage, SCHEME, servePage } from './page.ts';

/** Must run before the app is ready. */
export function lockDown(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-navigate', (event) => {
      if (!isOwnPage(event.url)) event.preventDefault();
    });
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(({ url }) => {
      if (isWebLink(url)) void shell.openExternal(url);
      return { action: 'deny' };
    });
  });
  app.once('ready', () => {
    protocol.handle(SCHEME, servePage);
    session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
    session.defaultSession.setPermissionCheckHandler(() => false);
    // The spell checker would download dictionaries, and nothing touches the network unasked.
    session.defaultSession.setSpellCheckerEnabled(false);
    if (process.platform !== 'darwin') session.defaultSession.setSpellCheckerLanguages([]);
  });
}
