#!/bin/sh
# A Debian root for drivers that the machine cannot have beside its own.
#
# Usage: root.sh make ROOT SUITE PACKAGE...
#        root.sh run ROOT DIRECTORY COMMAND...
#
# "make" leaves a root that exists as it is; making one takes debootstrap and
# the superuser.  "run" shows DIRECTORY as /mnt, and changes the words of the
# command to suit.  Its mounts are private, and go when the command ends.
set -eu
action=$1 root=$2
shift 2

case $action in
make)
	[ ! -d "$root" ] || exit 0
	suite=$1
	shift
	echo "making a root of Debian $suite in $root, with $*"
	mkdir -p "$root.part"
	debootstrap --variant=minbase "$suite" "$root.part" \
		${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"} >"$root.log"
	DEBIAN_FRONTEND=noninteractive chroot "$root.part" \
		apt-get install -qy --no-install-recommends "$@" >>"$root.log"
	mv "$root.part" "$root"
	;;
run)
	[ "$(id -u)" = 0 ] || user=--map-root-user
	exec unshare --mount ${user:+"$user"} sh "$0" enter "$root" "$@"
	;;
enter)
	directory=$1
	shift
	for word; do
		shift
		case $word in
		*"$directory"*) word=${word%%"$directory"*}/mnt${word#*"$directory"} ;;
		esac
		set -- "$@" "$word"
	done
	mount --bind "$directory" "$root/mnt"
	if [ "$root" != / ]; then
		mount --rbind /proc "$root/proc"
		mount --rbind /dev "$root/dev"
		mount --rbind /sys "$root/sys"
	fi
	# A driver's own caches and files go there too.
	exec chroot "$root" env -C /mnt -u XDG_CACHE_HOME -u POCL_CACHE_DIR \
		HOME=/mnt TMPDIR=/mnt HEDDLE_CACHE_DIR=/mnt/cache "$@"
	;;
esac
