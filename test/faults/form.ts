/** `npm run test:faults` runs the long form. Every other run is the quick one. */
export const IS_LONG = process.env.MODE === 'long';

/** RECKONER_FAULT_SEED tries other kill points and inputs. */
export const SEED = Number(process.env.RECKONER_FAULT_SEED ?? 1);
