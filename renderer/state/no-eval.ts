import { z } from 'zod';

// The page's CSP forbids the code that zod would compile. This has to run before any schema is made.
z.config({ jitless: true });
