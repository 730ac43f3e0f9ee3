import ipaddr from 'ipaddr.js';
import { UserError } from '../../../shared/model/errors.ts';
import { isLoopback } from './fetch.ts';

export const LOOPBACK = '127.0.0.1';

/** How a server is reached. With none of these, from this machine alone. */
export interface Reach {
  /** The IP address to listen on. */
  host?: string;
  /** Where others reach it, through a proxy. It may have a path. */
  publicUrl?: string;
  /** The IP address of that proxy, if it is not on this machine's loopback. */
  proxy?: string;
  /** Tokens may cross a network in clear text. */
  allowHttp?: boolean;
}

function rangeOf(address: string): string {
  return ipaddr.process(address).range();
}

/** Throws unless others could reach it as described, and their tokens stay private on the way. */
export function checkReach({ host = LOOPBACK, publicUrl, proxy, allowHttp }: Reach): void {
  if (rangeOf(host) === 'unspecified' && !publicUrl) {
    throw new UserError(`${host} is no address to give to others. Name theirs with --public-url.`);
  }
  if (proxy && !publicUrl) throw new UserError('--proxy needs --public-url, the address that the proxy serves.');
  if (allowHttp) return;
  const advice = 'On a network that you trust, add --allow-http.';
  if (rangeOf(host) !== 'loopback') {
    throw new UserError(
      `Tokens would reach ${host} in clear text. Leave out --host, and put a proxy with TLS on this machine. ${advice}`,
    );
  }
  if (publicUrl && new URL(publicUrl).protocol === 'http:' && !isLoopback(new URL(publicUrl))) {
    throw new UserError(`Tokens would reach ${publicUrl} in clear text. Use an https:// address. ${advice}`);
  }
}

/** The server's address without a proxy. */
export function directUrl({ host = LOOPBACK }: Reach, port: number): string {
  if (rangeOf(host) === 'unspecified') return `http://${LOOPBACK}:${port}`;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The address to give to others, without a closing slash. */
export function addressOf(reach: Reach, port: number): string {
  return reach.publicUrl ? new URL(reach.publicUrl).href.replace(/\/+$/, '') : directUrl(reach, port);
}

export function isProxy({ publicUrl, proxy }: Reach, peer: string): boolean {
  if (!publicUrl || !ipaddr.isValid(peer)) return false;
  return proxy ? String(ipaddr.process(proxy)) === String(ipaddr.process(peer)) : rangeOf(peer) === 'loopback';
}

/** What one sender is known by. Under IPv6 a single machine commonly holds a whole /64. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return '';
  const ip = ipaddr.process(address);
  return ip.kind() === 'ipv4' ? String(ip) : ip.toByteArray().slice(0, 8).join();
}
