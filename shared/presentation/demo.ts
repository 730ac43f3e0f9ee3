/** What the demo holds under fixed names, so that its tour can lead there. */
export const DEMO = { experiment: 'does-research-help', tracedId: 'mayor' };
