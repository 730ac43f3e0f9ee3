import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Button as AriaButton, type ButtonProps, Tooltip, TooltipTrigger } from 'react-aria-components';

interface Props extends Omit<ButtonProps, 'children' | 'className'> {
  look?: 'plain' | 'primary' | 'quiet' | 'active';
  icon?: LucideIcon;
  children: ReactNode;
}

export function Button({ look = 'plain', icon: Icon, children, ...props }: Props): ReactElement {
  return (
    <AriaButton className={`button ${look}`} {...props}>
      {Icon && <Icon aria-hidden />}
      {children}
    </AriaButton>
  );
}

export function IconButton({
  icon: Icon,
  label,
  ...props
}: Omit<ButtonProps, 'children'> & { icon: LucideIcon; label: string }): ReactElement {
  return (
    <TooltipTrigger delay={500}>
      <AriaButton className="button quiet icon" aria-label={label} {...props}>
        <Icon aria-hidden />
      </AriaButton>
      <Tooltip className="tooltip" offset={4}>
        {label}
      </Tooltip>
    </TooltipTrigger>
  );
}
