apiVersion: v1
kind: Pod
metadata:
  name: client
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 2
  containers:
    - name: client
      image: busybox:1.37
      # Logs a line for each request, from when the Service first answers until /tmp/stop exists.
      command:
        - sh
        - -c
        - |
          # By address, so that a slow DNS server cannot pass for a lost request.
          request() { timeout 20 wget -q -O - "http://$WEB_SERVICE_HOST/cgi-bin/work" 2>&1; }
          caller() {
            until test -e /tmp/stop; do
              answer=$(request)
              case $answer in
                web-*) echo "served by $answer" ;;
                *) echo "lost: $answer"; sleep 1 ;;
              esac
            done
          }
          until request > /dev/null; do sleep 1; done
          # Spread over the time that a request takes, so that one has always just begun.
          for n in $(seq 16); do caller & sleep 0.35; done
          wait
