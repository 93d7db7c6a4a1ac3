#!/usr/bin/env bash
# usage: confine.sh EMPTY_FOLDER READABLE... -- COMMAND...
# The first process of new namespaces, with their capabilities. It builds a root that holds only the
# readable paths and an empty /tmp, gives up the capabilities, and runs the command there.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

new_root=$1
shift

share() {
  if [[ -d $1 ]]; then
    mkdir -p "$new_root$1"
  else
    mkdir -p "$new_root${1%/*}" && : >"$new_root$1"
  fi
  mount --rbind -o ro "$1" "$new_root$1"
}

ip link set lo up
mount -t tmpfs -o size=1m,mode=755 root "$new_root"
mkdir "$new_root"/{etc,old,proc,tmp}
mount -t tmpfs -o size=128m,nr_inodes=32k,mode=1777 files "$new_root/tmp"
mount -t proc -o ro,nosuid,nodev,noexec proc "$new_root/proc"
printf '127.0.0.1 localhost\n::1 localhost\n' >"$new_root/etc/hosts"
for path in /usr /bin /sbin /lib /lib64 /dev/{full,null,urandom}; do
  if [[ -L $path ]]; then
    cp -P "$path" "$new_root$path"
  elif [[ -e $path ]]; then
    share "$path"
  fi
done
while [[ $1 != -- ]]; do
  [[ -e $new_root$1 ]] || share "$1"
  shift
done
shift

cd "$new_root"
pivot_root . old
umount --no-mtab --lazy /old
mount -o remount,bind,ro /
cd /tmp

# The inherited stdin is the real /dev/null, whose mode could be changed through it. What the
# command writes to descriptor 3 is the report, so stdout is free for fuzzed output.
exec </dev/null 3>&1 >/dev/null
# Whatever else was inherited leads outside. Bash reads this script from 255, so that is last.
for link in /proc/self/fd/*; do
  inherited=${link##*/}
  ((inherited <= 3 || inherited == 255)) || exec {inherited}>&-
done
ulimit -c 0 -n 4096 -f 16384
# Not `exec`: the kernel shields the first process from signals, which would hide some crashes.
setsid setpriv --no-new-privs --inh-caps=-all --ambient-caps=-all "$@" 255>&-
exit
