import { useMutation } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Button as AriaButton, type ButtonProps, Tooltip, TooltipTrigger } from 'react-aria-components';
import type { Role } from '../../shared/model/role.ts';
import type { CommandName } from '../../shared/presentation/commands.ts';
import type { Route } from '../state/address.ts';
import { useHasRole, useIsReadOnly } from '../state/api.ts';
import { go } from '../state/navigation.ts';
import { usePressedBy } from '../state/presses.ts';

interface OnlyProps {
  by?: Role;
  children: ReactNode;
}

/** Leaves out what a teammate's role does not allow. */
export function Only({ by = 'owner', children }: OnlyProps): ReactNode {
  return useHasRole(by) ? children : null;
}

/** The same for what would change the workspace, which a read-only one leaves out too. */
export function Writes(props: OnlyProps): ReactNode {
  return useIsReadOnly() ? null : <Only {...props} />;
}

interface Common extends Omit<ButtonProps, 'children' | 'className'> {
  /** It changes the workspace, or opens a dialog that does, so a read-only workspace does not offer it. `true` is for owners. */
  writes?: boolean | Role;
}

interface IconProps extends Common {
  icon: LucideIcon;
  label: string;
}

interface Props extends Common {
  look?: 'plain' | 'primary' | 'quiet' | 'active';
  icon?: LucideIcon;
  /** The menus and the palette press it under this name. */
  command?: CommandName;
  /** The place that it goes to. */
  to?: Route;
  children: ReactNode;
}

export function Button({ look = 'plain', icon: Icon, writes, command, to, children, ...props }: Props): ReactElement {
  const ref = usePressedBy(command);
  const button = (
    <AriaButton
      ref={ref}
      className={`button ${look}`}
      data-command={command}
      data-writes={writes}
      onPress={to && (() => go(to))}
      {...props}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </AriaButton>
  );
  return writes ? <Writes by={writes === true ? 'owner' : writes}>{button}</Writes> : button;
}

interface ActionProps extends Props {
  act: () => Promise<unknown>;
  /** Its label in the meantime. */
  busy?: string;
}

/** Changes the workspace, once at a time. A failure is told in a toast. */
export function ActionButton({ act, busy, isDisabled, children, ...button }: ActionProps): ReactElement {
  const { mutate, isPending } = useMutation({ mutationFn: () => act() });
  return (
    <Button writes {...button} isDisabled={isDisabled || isPending} onPress={() => mutate()}>
      {(isPending && busy) || children}
    </Button>
  );
}

export function IconButton({ icon: Icon, label, writes, ...props }: IconProps): ReactElement {
  const button = (
    <TooltipTrigger delay={500}>
      <AriaButton className="button quiet icon" aria-label={label} data-writes={writes} {...props}>
        <Icon aria-hidden />
      </AriaButton>
      <Tooltip className="tooltip" offset={4}>
        {label}
      </Tooltip>
    </TooltipTrigger>
  );
  return writes ? <Writes by={writes === true ? 'owner' : writes}>{button}</Writes> : button;
}
