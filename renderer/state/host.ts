import { RPCLink as FetchLink } from '@orpc/client/fetch';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { z } from 'zod';
import { TEAMMATE_PREFIX } from '../../shared/model/role.ts';
import { CHANNELS, type DesktopBridge } from '../../shared/presentation/desktop.ts';

declare global {
  interface Window {
    desktop?: DesktopBridge;
  }
}

/** Absent in a browser. */
export const desktop = window.desktop;

/** The token arrives once in the address, and is taken out of it so that it stays out of the history and of bookmarks. */
export function takeToken(): void {
  const arrived = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!arrived) return;
  // A bookmark opens in a new tab, which has no session. An owner who tries a teammate's link stays the owner in other tabs.
  const isTeammates = arrived.startsWith(TEAMMATE_PREFIX);
  localStorage.setItem(isTeammates ? 'teammateToken' : 'token', arrived);
  sessionStorage.setItem('isTeammate', String(isTeammates));
  history.replaceState(null, '', location.pathname);
}

takeToken();

// A link pasted over this page changes only the fragment, and may be someone else's.
window.addEventListener('hashchange', ({ newURL }) => {
  if (!newURL.includes('#token=')) return;
  takeToken();
  location.reload();
});

function authorization(): Record<string, string> {
  const owners = sessionStorage.getItem('isTeammate') === 'true' ? null : localStorage.getItem('token');
  return { authorization: `Bearer ${owners ?? localStorage.getItem('teammateToken')}` };
}

/** A proxy answers for a server that is restarting. */
async function send(request: Request): Promise<Response> {
  const response = await fetch(request);
  if (response.status === 502) throw new Error('The server is not running. This page goes on once it is back.');
  return response;
}

export function connect(): PortLink<object> | FetchLink<object> {
  if (!desktop) return new FetchLink({ url: new URL('rpc', location.href), headers: authorization, fetch: send });
  const { port1, port2 } = new MessageChannel();
  window.postMessage(CHANNELS.port, '*', [port2]);
  port1.start();
  return new PortLink({ port: port1 });
}

const uploadReply = z.union([z.object({ path: z.string() }), z.object({ message: z.string() })]);

/** Where the main process can read a file that the user has handed to the page. */
export async function pathOf(file: File): Promise<string> {
  if (desktop) return desktop.pathOf(file);
  const response = await fetch(`upload?name=${encodeURIComponent(file.name)}`, {
    method: 'POST',
    headers: authorization(),
    body: file,
  });
  const reply = uploadReply.parse(await response.json());
  if ('message' in reply) throw new Error(reply.message);
  return reply.path;
}

/** The native dialog, or in a browser its own. */
export async function chooseFiles(title: string = 'Choose files'): Promise<string[]> {
  if (desktop) return desktop.chooseFiles(title);
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  await new Promise((resolve) => {
    input.addEventListener('change', resolve);
    input.addEventListener('cancel', resolve);
    input.click();
  });
  return Promise.all([...(input.files ?? [])].map(pathOf));
}

export async function copyText(text: string): Promise<void> {
  await (desktop ? desktop.copyText(text) : navigator.clipboard.writeText(text));
}

/** Electron answers a download with its native Save dialog. */
export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), {
    href,
    download: name.replace(/[^\p{L}\p{N}.]+/gu, '-').replace('-.', '.'),
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
