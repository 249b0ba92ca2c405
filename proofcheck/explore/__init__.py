"""The explorer: a local page that rechecks a proof as it is typed, and shows why a step holds.

The server only reads text and keeps what is known. Whatever may be slow runs in a `Lane`, a
process that is killed when its answer is no longer wanted. Each part uses those above it:

    files, reading, outlines      the file on disk; text read again cheaply; its tasks, numbered
    lanes, judging, memory        rechecking only what an edit can have changed
    why, instances, pictures,     what is worked out about one step
    next_steps
    views, topics                 the same as HTML
    pages, guard, server          one browser tab's state, and HTTP
"""
