#include "base/schedule.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_THREADS = 64, STACK_SIZE = 1024 * 1024 };

unsigned schedule_processors(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

static bool start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

struct jobs {
    atomic_size_t next;
    size_t count;
    void (*job)(void *context, size_t index);
    void *context;
};

static void *run_jobs(void *argument)
{
    struct jobs *jobs = argument;
    for (size_t index = jobs->next++; index < jobs->count; index = jobs->next++)
        jobs->job(jobs->context, index);
    return NULL;
}

void schedule_each(size_t count, unsigned threads, void (*job)(void *context, size_t index),
                   void *context)
{
    struct jobs jobs = {.count = count, .job = job, .context = context};
    pthread_t helpers[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count && started < MOST_THREADS &&
           start_thread(&helpers[started], run_jobs, &jobs))
        started++;
    run_jobs(&jobs);
    while (started)
        pthread_join(helpers[--started], NULL);
}

struct relay {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    relay_producer *produce;
    void *context;
    uint64_t produced;
    uint64_t taken; /* the last of these is still in use */
    bool stopping;
};

static void *run_relay(void *argument)
{
    struct relay *relay = argument;
    for (bool more = true; more;) {
        more = relay->produce(relay->context, relay->produced % RELAY_SLOTS);
        pthread_mutex_lock(&relay->lock);
        relay->produced++;
        /* A wake-up costs the producer a system call, so it is made for several chunks at once. */
        if (!more || relay->produced - relay->taken == RELAY_SLOTS / 2)
            pthread_cond_signal(&relay->changed);
        while (more && !relay->stopping && relay->produced - relay->taken >= RELAY_SLOTS - 1)
            pthread_cond_wait(&relay->changed, &relay->lock);
        more = more && !relay->stopping;
        pthread_mutex_unlock(&relay->lock);
    }
    return NULL;
}

struct relay *relay_create(relay_producer *produce, void *context)
{
    struct relay *relay = malloc(sizeof *relay);
    if (!relay)
        return NULL;
    *relay = (struct relay){.lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER,
                            .produce = produce,
                            .context = context};
    if (start_thread(&relay->thread, run_relay, relay))
        return relay;
    free(relay);
    return NULL;
}

size_t relay_take(struct relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    while (relay->taken == relay->produced)
        pthread_cond_wait(&relay->changed, &relay->lock);
    size_t slot = relay->taken++ % RELAY_SLOTS;
    pthread_cond_signal(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
    return slot;
}

void relay_destroy(struct relay *relay)
{
    if (!relay)
        return;
    pthread_mutex_lock(&relay->lock);
    relay->stopping = true;
    pthread_cond_signal(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
    pthread_join(relay->thread, NULL);
    pthread_cond_destroy(&relay->changed);
    pthread_mutex_destroy(&relay->lock);
    free(relay);
}
