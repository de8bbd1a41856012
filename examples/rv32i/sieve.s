# Counts the primes below LIMIT with the sieve of Eratosthenes, and succeeds if there are PRIMES of them.

        li    s0, 0x80000000      # one byte for each number, set once it is crossed out
        li    s1, LIMIT
        add   s2, s0, s1          # the end of the table
        li    s3, 0               # primes so far
        li    a0, 2               # the candidate

next:   add   a1, s0, a0
        lbu   t0, 0(a1)
        bnez  t0, skip
        addi  s3, s3, 1
        call  cross_out
skip:   addi  a0, a0, 1
        blt   a0, s1, next

        li    t0, PRIMES
        sub   t0, s3, t0
        sltiu t0, t0, 1
        sw    t0, -16(zero)       # 0xFFFF_FFF0

# Marks every a0-th byte after the address in a1.
cross_out:
        addi  t1, zero, 1
        j     step
mark:   sb    t1, 0(a1)
step:   add   a1, a1, a0
        bltu  a1, s2, mark
        ret
