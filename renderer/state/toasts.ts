import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';

interface Toast {
  id: string;
  tone: 'plain' | 'bad';
  text: string;
}

const SHOWN_MS = 6000;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function dismissToast(id: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

/** An error stays until it is dismissed. */
export function toast(text: string, tone: Toast['tone'] = 'plain'): void {
  const id = crypto.randomUUID();
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.slice(-3), { id, tone, text }] }));
  if (tone === 'plain') setTimeout(() => dismissToast(id), SHOWN_MS);
}

export function toastError(error: unknown): void {
  toast(messageOf(error), 'bad');
}
