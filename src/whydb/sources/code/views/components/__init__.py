"""Vue, Svelte and Astro files: scripts, and markup that is rewritten as JavaScript.

    <Row v-for="job in jobs" @click="open(job)" />

becomes, on the same line,

    Row(); for (const job of jobs) { open(job) }

so the JavaScript grammar finds the calls of a template, and nothing else has to know of it.
"""
