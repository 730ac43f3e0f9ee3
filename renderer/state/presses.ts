import { type RefObject, useEffect, useRef } from 'react';
import { create } from 'zustand';
import type { CommandName } from '../../shared/presentation/commands.ts';
import type { Route } from './address.ts';
import { go, useNavigation } from './navigation.ts';

const useWanted = create<CommandName | null>(() => null);

// A press that found no button must not go off on a later visit.
useNavigation.subscribe(() => useWanted.setState(null, true));

/** Goes to a screen and presses the button that has this `command`, so that a menu does just what the button does. */
export function pressAt(route: Route, command: CommandName): void {
  go(route);
  useWanted.setState(command, true);
}

export function usePressedBy(command: CommandName | undefined): RefObject<HTMLButtonElement | null> {
  const button = useRef<HTMLButtonElement>(null);
  const isWanted = useWanted((wanted) => wanted === command);
  useEffect(() => {
    if (!isWanted || useWanted.getState() === null) return;
    useWanted.setState(null, true);
    button.current?.click();
  }, [isWanted]);
  return button;
}
